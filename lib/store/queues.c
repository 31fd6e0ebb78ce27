#include "store/queues.h"

#include "base/name.h"
#include "store/runs.h"

int64_t queue_next(Store *store, const char *queue, int64_t id, GError **error)
{
	g_autofree char *key = name_fold(queue);
	id = db_run(&store->db, "SELECT min(id) FROM runs WHERE queue_key = ? AND id > ?", db_text(key),
		    db_int(id));
	return db_check(&store->db, error) ? id : 0;
}

int64_t queue_first_untold(Store *store, const char *queue, GError **error)
{
	Db *db = &store->db;
	g_autofree char *key = name_fold(queue);
	int64_t first_told = db_run(db, "SELECT first_told FROM queues WHERE key = ?", db_text(key));
	int64_t last_told = db_run(db, "SELECT last_told FROM queues WHERE key = ?", db_text(key));
	int64_t resumed =
		db_run(db,
		       "SELECT min(id) FROM runs INDEXED BY runs_open WHERE finished IS NULL AND attempt > 0"
		       " AND queue_key = ?",
		       db_text(key));
	int64_t first = queue_next(store, queue, last_told, error);
	if (!first && !*error)
		first = queue_next(store, queue, first_told - 1, error);
	if (!first && !*error)
		error_set(error, ERROR_INPUT, "there is no job in a queue named %s in %s", queue,
			  store->folder);
	return resumed && first ? MIN(first, resumed) : first;
}

bool queue_note_told(Store *store, const char *queue, int64_t first, int64_t last, GError **error)
{
	g_autofree char *key = name_fold(queue);
	db_begin(&store->db, DB_WRITE);
	db_run(&store->db, "INSERT OR REPLACE INTO queues VALUES(?, ?, ?)", db_text(key), db_int(first),
	       db_int(last));
	return db_commit(&store->db, error);
}
