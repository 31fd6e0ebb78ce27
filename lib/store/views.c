#include "store/views.h"

#include "store/runs.h"

/* Written so that one task is found by its key, not by a scan. */
#define SQL_FILTER                                                                                           \
	" WHERE run_id = ?1 AND task BETWEEN ?2 AND CASE WHEN ?2 < 0 THEN 9223372036854775807 ELSE ?2 END"   \
	" AND (?3 < 0 OR thread_id = ?3)"

bool view_status(Store *store, int64_t run, TaskFilter filter,
		 void (*visit)(const StatusRow *row, void *context), void *context, GError **error)
{
	Db *db = &store->db;
	g_autoptr(Rows) rows = db_query(
		db,
		"SELECT task, thread_id, element, attempt, state, exit_code, started, ready, finished,"
		" cause, progress_done, progress_total, earlier_run, node FROM tasks" SQL_FILTER
		" ORDER BY task",
		db_int(run), db_int(filter.task), db_int(filter.thread));
	while (db_next(db, rows)) {
		StatusRow row = {
			.task = db_int_at(rows, 0),
			.thread = db_int_or(rows, 1, -1),
			.element = db_text_at(rows, 2),
			.attempt = db_int_at(rows, 3),
			.state = db_text_at(rows, 4),
			.exit_code = db_int_or(rows, 5, -1),
			.started = db_int_at(rows, 6),
			.ready = db_int_at(rows, 7),
			.finished = db_int_at(rows, 8),
			.cause = db_text_at(rows, 9),
			.progress_done = db_int_or(rows, 10, -1),
			.progress_total = db_int_or(rows, 11, -1),
			.earlier_run = db_int_or(rows, 12, -1),
			.node = db_text_at(rows, 13),
		};
		visit(&row, context);
	}
	return db_check(db, error);
}

#define SQL_HISTORY                                                                                          \
	"SELECT id, name, verb, started, finished, exit_status, "                                            \
	"coalesce(outcome, CASE attempt WHEN 0 THEN 'waiting' ELSE 'running' END), summary FROM runs"

bool view_history(Store *store, const char *name, int64_t limit,
		  void (*visit)(const HistoryRow *row, void *context), void *context, GError **error)
{
	Db *db = &store->db;
	g_autofree char *key = run_name_key(name);
	g_autoptr(Rows) rows = db_query(db,
					key ? SQL_HISTORY " WHERE name_key = ?2 ORDER BY id DESC LIMIT ?1"
					    : SQL_HISTORY " ORDER BY id DESC LIMIT ?1",
					db_int(limit), db_text(key));
	while (db_next(db, rows)) {
		HistoryRow row = {
			.run = db_int_at(rows, 0),
			.name = db_text_at(rows, 1),
			.verb = db_text_at(rows, 2),
			.started = db_int_at(rows, 3),
			.finished = db_int_at(rows, 4),
			.exit_status = db_int_or(rows, 5, -1),
			.outcome = db_text_at(rows, 6),
			.summary = db_text_at(rows, 7),
		};
		visit(&row, context);
	}
	return db_check(db, error);
}
