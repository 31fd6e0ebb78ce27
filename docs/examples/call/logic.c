#include <partrun.h>
#include <sqlite3.h>

enum {
	PATIENCE_MS = 60000,
};

static const char insert_rows[] =
	"WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 100)"
	" INSERT INTO forecast SELECT json_extract(?1, '$.year'), n FROM numbers";

/* Adds 100 rows for one year to the table `forecast`. */
PARTRUN_FUNCTION(rebuild)
{
	sqlite3 *db = NULL;
	sqlite3_stmt *insert = NULL;
	int failed = sqlite3_open("plan.db", &db) || sqlite3_busy_timeout(db, PATIENCE_MS) ||
		     sqlite3_prepare_v2(db, insert_rows, -1, &insert, NULL) ||
		     sqlite3_bind_text(insert, 1, task->params, -1, SQLITE_STATIC) ||
		     sqlite3_step(insert) != SQLITE_DONE;
	if (failed)
		partrun_error(task, sqlite3_errmsg(db));
	else
		partrun_count(task, "rows", sqlite3_changes(db));
	sqlite3_finalize(insert);
	sqlite3_close(db);
	return failed;
}
