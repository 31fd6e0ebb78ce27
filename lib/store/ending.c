#include "store/ending.h"

#include "base/scratch.h"
#include "source/manifest.h"
#include "store/jobs.h"
#include "store/past.h"
#include "store/schema.h"

enum {
	/* More would keep a run that is stopped, and all others on its state, waiting for seconds. */
	MISSING_ROWS_LIMIT = 100000,
};

typedef struct {
	Db *db;
	int64_t run;
	const char *state;
	GString *element;
} Rest;

static void add_missing_row(const Entry *entry, void *context)
{
	Rest *rest = context;
	records_describe(g_string_truncate(rest->element, 0), entry->records, entry->size, entry->count);
	g_autofree char *element = entry->count ? g_utf8_make_valid(rest->element->str, -1) : NULL;
	db_run(rest->db,
	       "INSERT OR IGNORE INTO tasks(run_id, task, thread_id, element, attempt, state) VALUES(?, ?, "
	       "?, ?, 0, ?)",
	       db_int(rest->run), db_int(entry->number), db_int_unless(entry->thread, ANY_THREAD),
	       db_text(element), db_text(rest->state));
}

/* A run that is cut short may have tasks whose turn was never near enough for a row. */
static void add_missing_rows(Store *store, const Run *run, Stop stop)
{
	Db *db = &store->db;
	bool is_all_done = store_wrote_all_done(store, run->id, run->task_count);
	int64_t missing =
		is_all_done ? 0
			    : run->task_count -
				      db_run(db, "SELECT count(*) FROM tasks WHERE run_id = ? AND task > 0",
					     db_int(run->id));
	if (missing <= 0 || missing > MISSING_ROWS_LIMIT)
		return;
	g_autoptr(GString) element = g_string_new(NULL);
	bool cancelled = stop.reason == STOP_CANCELLED || stop.reason == STOP_DEADLINE;
	Rest rest = { db, run->id, task_state_name(cancelled ? TASK_CANCELLED : TASK_SKIPPED), element };
	past_visit_entries(store, run->id, add_missing_row, &rest);
}

/* An error that a SQLite client inserted fails its task, as one that was reported does. */
static void adopt_messages(Db *db, int64_t run)
{
	if (!db_run(db, "SELECT 1 FROM message WHERE run_id = ? AND attempt IS NULL", db_int(run)))
		return;
	db_run(db,
	       "UPDATE tasks SET state = 'failed', cause = 'an error for it was put in the message table'"
	       " WHERE run_id = ?1 AND state = 'completed' AND task > 0 AND task IN"
	       " (SELECT task FROM message WHERE run_id = ?1 AND attempt IS NULL AND severity = 'error')",
	       db_int(run));
	db_run(db,
	       "UPDATE message SET (attempt, thread_id) = (SELECT attempt, coalesce(message.thread_id, "
	       "thread_id)"
	       " FROM tasks WHERE run_id = ?1 AND task = coalesce(message.task, 0)), task = coalesce(task, 0)"
	       " WHERE run_id = ?1 AND attempt IS NULL",
	       db_int(run));
}

static json_t *merge(Store *store, const Run *run, Stop stop, int64_t finished)
{
	add_missing_rows(store, run, stop);
	adopt_messages(&store->db, run->id);
	return response_merge(store, run, stop, finished);
}

json_t *ending_preview(Store *store, const Run *run, Stop stop, GError **error)
{
	db_begin(&store->db, DB_WRITE);
	g_autoptr(json_t) response = merge(store, run, stop, store_now());
	return db_commit(&store->db, error) ? g_steal_pointer(&response) : NULL;
}

static json_t *close_run(Store *store, const Run *run, Stop stop, int64_t finished)
{
	Db *db = &store->db;
	TaskState main_state = stop.reason == STOP_INTERRUPTED ? TASK_UNKNOWN
			       : stop.reason == STOP_CANCELLED ? TASK_CANCELLED
							       : TASK_FAILED;
	json_t *response = merge(store, run, stop, finished);
	int64_t exit_status = json_number_at(response, "exit_status");
	g_autoptr(GString) json = g_string_new(NULL);
	json_append(json, response);

	db_run(db,
	       "UPDATE runs SET finished = ?, exit_status = ?, outcome = ?, summary = ?, json = ? WHERE id = "
	       "?",
	       db_int(finished), db_int(exit_status), db_text(json_text_at(response, "outcome")),
	       db_text(json_text_at(response, "summary")), db_text(json->str), db_int(run->id));
	db_run(db, "UPDATE tasks SET state = ?, exit_code = ?, finished = ? WHERE run_id = ? AND task = 0",
	       db_text(task_state_name(exit_status ? main_state : TASK_COMPLETED)),
	       db_int_unless(main_state == TASK_UNKNOWN ? NO_EXIT_CODE : exit_status, NO_EXIT_CODE),
	       db_int(finished), db_int(run->id));
	db_run(db, "DELETE FROM requests WHERE run_id = ?", db_int(run->id));
	jobs_note_ending(store, run->id, exit_status == 0, stop.reason != STOP_INTERRUPTED);
	return response;
}

json_t *ending_record(Store *store, const Run *run, Stop stop, GError **error)
{
	int has_moved = false;
	sqlite3_file_control(store->db.handle, NULL, SQLITE_FCNTL_HAS_MOVED, &has_moved);
	if (has_moved && !store->db.failure)
		error_set(&store->db.failure, ERROR_SYSTEM, "%s was deleted while the run went on",
			  store->db.path);
	db_begin(&store->db, DB_DURABLE);
	g_autoptr(json_t) response = close_run(store, run, stop, store_now());
	return db_commit(&store->db, error) ? g_steal_pointer(&response) : NULL;
}

static void close_unstarted(Store *store, const Run *run, Stop stop, const char *cause)
{
	Db *db = &store->db;
	db_run(db, "INSERT OR IGNORE INTO tasks(run_id, task, thread_id, attempt) VALUES(?, 0, 0, ?)",
	       db_int(run->id), db_int(run->attempt));
	db_run(db, "UPDATE tasks SET state = ? WHERE run_id = ? AND task > 0 AND state IN " SQL_OPEN_STATES,
	       db_text(task_state_name(stop.reason == STOP_CANCELLED ? TASK_CANCELLED : TASK_SKIPPED)),
	       db_int(run->id));
	g_autofree char *text = g_utf8_make_valid(cause, -1);
	db_run(db, "INSERT INTO message VALUES(?, 0, 0, 'error', ?, ?)", db_int(run->id), db_text(text),
	       db_int(run->attempt));
	json_decref(close_run(store, run, stop, store_now()));
}

void ending_unstarted(Store *store, int64_t id, Stop stop, const char *cause)
{
	g_autoptr(Run) run = run_load_within(store, id);
	if (run && run_is_waiting(run))
		close_unstarted(store, run, stop, cause);
}

void ending_cancel_unstarted(Store *store, int64_t id)
{
	ending_unstarted(store, id, (Stop){ .reason = STOP_CANCELLED }, "the run was cancelled");
}

bool ending_abort(Store *store, int64_t id, bool is_ours, const GError *cause, GError **error)
{
	db_begin(&store->db, DB_WRITE);
	g_autoptr(Run) run = run_load_within(store, id);
	if (run && (is_ours || run_is_waiting(run)))
		close_unstarted(store, run, (Stop){ STOP_ERROR, cause->code }, cause->message);
	return db_commit(&store->db, error);
}

/* A share starts at once, and may have done so before that was recorded. */
static void close_open_rows(Db *db, const Run *run)
{
	db_run(db,
	       "UPDATE tasks SET state = 'unknown', attempt = max(attempt, 1), cause = 'nobody saw it end: "
	       "main died'"
	       " WHERE run_id = ? AND task > 0 AND state IN " SQL_OPEN_STATES
	       " AND (state != 'scheduled' OR ? IN ('run', 'submit', 'pipe'))",
	       db_int(run->id), db_text(run->verb));
	db_run(db,
	       "INSERT OR IGNORE INTO attempts SELECT run_id, task, attempt, thread_id, state, started, "
	       "ready,"
	       " coalesce(ready, started) FROM tasks WHERE run_id = ? AND state = 'unknown' AND started",
	       db_int(run->id));
	db_run(db, "UPDATE tasks SET state = 'skipped' WHERE run_id = ? AND state = 'scheduled'",
	       db_int(run->id));
	db_run(db, "INSERT INTO message VALUES(?, 0, 0, 'error', 'main died before the run was over', ?)",
	       db_int(run->id), db_int(run->attempt));
}

static bool is_abandoned(Store *store, int64_t id)
{
	return !lock_is_held(&store->locks, LOCK_MAIN, id);
}

static bool recover(Store *store, int64_t id, GError **error)
{
	Db *db = &store->db;
	/* Looked at again under the write lock, which a main needs to finish or to resume. */
	db_begin(db, DB_WRITE);
	bool open = db_run(db, "SELECT finished IS NULL FROM runs WHERE id = ?", db_int(id));
	g_autoptr(Run) run = open && is_abandoned(store, id) ? run_load_within(store, id) : NULL;
	if (run) {
		g_autofree char *scratch = store_path(store, FILE_SCRATCH, id);
		scratch_clear(scratch);
		close_open_rows(db, run);
		int64_t last_seen = db_run(
			db, "SELECT max(coalesce(finished, ready, started)) FROM tasks WHERE run_id = ?",
			db_int(id));
		json_decref(close_run(store, run, (Stop){ .reason = STOP_INTERRUPTED },
				      MAX(last_seen, run->started)));
	}
	return db_commit(db, error);
}

bool ending_recover(Store *store, GError **error)
{
	Db *db = &store->db;
	for (int64_t id = 0; (id = db_run(db,
					  "SELECT id FROM runs INDEXED BY runs_open WHERE finished IS NULL "
					  "AND attempt > 0 AND id > ? ORDER BY id",
					  db_int(id)));)
		if (is_abandoned(store, id) && !recover(store, id, error))
			return false;
	return db_check(db, error);
}
