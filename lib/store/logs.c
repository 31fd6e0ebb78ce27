#include "store/logs.h"

#define SQL_PIECES(table)                                                                                    \
	"SELECT task, thread_id, element, logs.attempt, stream, position, bytes, is_tail FROM " table        \
	" LEFT JOIN tasks USING (run_id, task) WHERE run_id = ?1 AND task BETWEEN ?2 AND ?3"                 \
	" AND (?4 < 0 OR thread_id = ?4)"

static bool read_pieces(Db *db, const char *sql, int64_t run, TaskFilter filter, LogVisitor visit,
			void *context, int64_t *mark, GError **error)
{
	db_begin(db, DB_READ);
	Rows *rows = db_query(db, sql, db_int(run), db_int(filter.task),
			      db_int(filter.task < 0 ? INT64_MAX : filter.task), db_int(filter.thread),
			      db_int(*mark));
	while (db_next(db, rows)) {
		LogRow row = {
			.task = db_int_at(rows, 0),
			.thread = db_int_or(rows, 1, -1),
			.element = db_text_at(rows, 2),
			.attempt = db_int_at(rows, 3),
			.stream = db_text_at(rows, 4),
			.position = db_int_at(rows, 5),
			.is_tail = db_int_at(rows, 7),
			.bytes = sqlite3_column_blob(rows, 6),
		};
		row.size = (size_t)sqlite3_column_bytes(rows, 6);
		visit(&row, context);
	}
	sqlite3_reset(rows);
	*mark = db_run(db, "SELECT max(rowid) FROM logs");
	return db_commit(db, error);
}

bool logs_read(Store *store, int64_t run, TaskFilter filter, LogVisitor visit, void *context, int64_t *mark,
	       GError **error)
{
	return read_pieces(&store->db, SQL_PIECES("logs") " ORDER BY task, logs.rowid", run, filter, visit,
			   context, mark, error);
}

bool logs_read_on(Store *store, int64_t run, TaskFilter filter, LogVisitor visit, void *context,
		  int64_t *mark, GError **error)
{
	return read_pieces(&store->db,
			   SQL_PIECES("logs NOT INDEXED") " AND logs.rowid > ?5 ORDER BY logs.rowid", run,
			   filter, visit, context, mark, error);
}
