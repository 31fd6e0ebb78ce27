#include "store/runs.h"

#include "base/name.h"
#include "base/show.h"
#include "base/strlist.h"
#include "store/ending.h"

#include <inttypes.h>
#include <string.h>

void run_free(Run *run)
{
	if (!run)
		return;
	g_free(run->name);
	g_free(run->verb);
	g_free(run->folder);
	g_free(run->today);
	g_clear_pointer(&run->definition, g_bytes_unref);
	g_strfreev(run->fields);
	g_free(run->once_key);
	g_free(run->fingerprint);
	g_free(run->details);
	g_free(run);
}

static char **fields_at(Rows *rows, int column)
{
	if (sqlite3_column_type(rows, column) == SQLITE_NULL)
		return NULL;
	const char *names = db_text_at(rows, column);
	return strlist_split(names, (size_t)sqlite3_column_bytes(rows, column));
}

Run *run_load_within(Store *store, int64_t id)
{
	g_autoptr(Rows) rows =
		db_query(&store->db,
			 "SELECT attempt, name, verb, started, finished IS NOT NULL, exit_status, folder,"
			 " today, definition, fields, task_count, input_ended, steps_done, once_key,"
			 " fingerprint, from_stream FROM runs WHERE id = ?",
			 db_int(id));
	if (!db_next(&store->db, rows)) {
		if (!store->db.failure)
			error_set(&store->db.failure, ERROR_INPUT, "there is no run %" PRId64 " in %s", id,
				  store->folder);
		return NULL;
	}
	Run *run = g_new(Run, 1);
	*run = (Run){
		.id = id,
		.attempt = (int)db_int_at(rows, 0),
		.name = g_strdup(db_text_at(rows, 1)),
		.verb = g_strdup(db_text_at(rows, 2)),
		.started = db_int_at(rows, 3),
		.finished = db_int_at(rows, 4),
		.exit_status = (int)db_int_at(rows, 5),
		.folder = g_strdup(db_text_at(rows, 6)),
		.today = g_strdup(db_text_at(rows, 7)),
		.definition = db_bytes_at(rows, 8),
		.fields = fields_at(rows, 9),
		.task_count = db_int_at(rows, 10),
		.input_ended = db_int_at(rows, 11),
		.steps_done = (unsigned)db_int_at(rows, 12),
		.once_key = g_strdup(db_text_at(rows, 13)),
		.fingerprint = g_strdup(db_text_at(rows, 14)),
		.from_stream = db_int_at(rows, 15),
	};
	return run;
}

Run *run_load(Store *store, int64_t id, GError **error)
{
	Run *run = run_load_within(store, id);
	db_check(&store->db, error);
	return run;
}

Run *run_find(Store *store, const char *which, GError **error)
{
	gint64 id;
	if (which && g_ascii_string_to_signed(which, 10, 0, INT64_MAX, &id, NULL))
		return run_load(store, id, error);

	g_autofree char *key = name_fold(which);
	id = key ? db_run(&store->db, "SELECT max(id) FROM runs WHERE name_key = ?", db_text(key))
		 : db_run(&store->db, "SELECT max(id) FROM runs");
	if (id)
		return run_load(store, id, error);
	if (db_check(&store->db, error))
		error_set(error, ERROR_INPUT, "there is no run %s%s%sin %s", which ? "named " : "",
			  which ? which : "", which ? " " : "", store->folder);
	return NULL;
}

/* Rewrites lock_take's refusal. */
static bool refuse(const Store *store, const Run *holder, GError **error)
{
	g_autoptr(GString) age = g_string_new(NULL);
	show_span(age, MAX(store_now() - holder->started, 0) * G_TIME_SPAN_MILLISECOND);
	g_clear_error(error);
	return error_set(error, ERROR_BUSY, "%s%srun %" PRId64 ", which began %s ago, is %s%s",
			 holder->name ? holder->name : "", holder->name ? ": " : "", holder->id, age->str,
			 lock_is_held(&store->locks, LOCK_MAIN, holder->id) ? "still under way"
									    : "still stopping its tasks",
			 holder->name ? " (--if-running wait waits for it)" : "");
}

/* It need not be the name's latest run, since an earlier one can be resumed. */
static int64_t find_holder(Store *store, const char *key)
{
	g_autoptr(Rows) rows =
		db_query(&store->db, "SELECT id FROM runs WHERE name_key = ? ORDER BY id DESC", db_text(key));
	while (db_next(&store->db, rows))
		if (lock_is_held(&store->locks, LOCK_TASKS, db_int_at(rows, 0)))
			return db_int_at(rows, 0);
	return 0;
}

bool run_claim_name(Store *store, const char *name, bool wait, GError **error)
{
	g_autofree char *key = name_fold(name);
	if (lock_take(&store->locks, LOCK_NAME, lock_key_of_name(key), wait, error))
		return ending_recover(store, error);
	if ((*error)->code != ERROR_BUSY)
		return false;
	g_autoptr(Run) holder = run_load(store, find_holder(store, key), NULL);
	if (holder)
		return refuse(store, holder, error);
	g_clear_error(error);
	return error_set(error, ERROR_BUSY, "%s: another run of that name is just starting", name);
}

bool run_claim(Store *store, int64_t id, bool wait, GError **error)
{
	if (lock_take(&store->locks, LOCK_MAIN, id, wait, error))
		return lock_take(&store->locks, LOCK_TASKS, id, true, error) && ending_recover(store, error);
	g_autoptr(Run) holder = (*error)->code == ERROR_BUSY ? run_load(store, id, NULL) : NULL;
	return holder && refuse(store, holder, error);
}

void run_insert(Store *store, Run *run, const char *queue_key)
{
	g_autofree char *key = name_fold(run->name);
	Db *db = &store->db;
	run->started = store_now();
	db_run(db,
	       "INSERT INTO runs(name, name_key, verb, started, attempt, once_key, task_count, input_ended,"
	       " steps_done, from_stream, folder, today, definition, queue_key) VALUES(?, ?, ?, ?, ?, ?, ?, "
	       "0, 0, ?, ?, ?, "
	       "?, ?)",
	       db_text(run->name), db_text(key), db_text(run->verb), db_int(run->started),
	       db_int(run->attempt), db_text(run->once_key), db_int(run->attempt == 0),
	       db_int(run->from_stream), db_blob(run->folder, strlen(run->folder)), db_text(run->today),
	       db_bytes(run->definition), db_text(queue_key));
	run->id = sqlite3_last_insert_rowid(db->handle);
	/* Before the commit, so that nobody finds the run without its locks and takes it for dead. */
	if (!db->failure && lock_take(&store->locks, LOCK_MAIN, run->id, true, &db->failure))
		lock_take(&store->locks, LOCK_TASKS, run->id, true, &db->failure);
}

bool run_begin(Store *store, Run *run, bool durable, GError **error)
{
	Db *db = &store->db;
	run->attempt = 1;
	db_begin(db, durable ? DB_DURABLE : DB_WRITE);
	run_insert(store, run, NULL);
	return db_commit(db, error);
}

bool run_reopen(Store *store, Run *run, GError **error)
{
	Db *db = &store->db;
	db_begin(db, DB_WRITE);
	db_run(db,
	       "UPDATE runs SET attempt = ?2, finished = NULL, exit_status = NULL, outcome = NULL, summary = "
	       "NULL,"
	       " json = NULL WHERE id = ?1",
	       db_int(run->id), db_int(++run->attempt));
	db_run(db, "DELETE FROM requests WHERE run_id = ?", db_int(run->id));
	return db_commit(db, error);
}

void run_keep_reports(Store *store, const Run *run)
{
	db_run(&store->db, "UPDATE message SET attempt = ?3 WHERE run_id = ?1 AND task = 0 AND attempt = ?2",
	       db_int(run->id), db_int(run->attempt), db_int(INT32_MAX));
	db_run(&store->db, "UPDATE counters SET attempt = ?3 WHERE run_id = ?1 AND task = 0 AND attempt = ?2",
	       db_int(run->id), db_int(run->attempt), db_int(INT32_MAX));
}

void run_distrust(Store *store, const Run *run, int thread, int64_t since, const char *cause)
{
	db_run(&store->db,
	       "UPDATE tasks SET state = 'unknown', cause = ? WHERE run_id = ? AND task > 0 AND thread_id = "
	       "? AND"
	       " state = 'completed' AND started >= ?",
	       db_text(cause), db_int(run->id), db_int(thread), db_int(since));
}

bool run_ask_to_cancel(Store *store, int64_t id, GError **error)
{
	db_begin(&store->db, DB_DURABLE);
	ending_cancel_unstarted(store, id);
	db_run(&store->db,
	       "INSERT INTO requests SELECT id, 0, 'cancelled' FROM runs WHERE id = ? AND finished IS NULL",
	       db_int(id));
	return db_commit(&store->db, error);
}

bool run_outlast(Store *store, int64_t id, GError **error)
{
	return lock_outlast(&store->locks, LOCK_MAIN, id, error) &&
	       lock_outlast(&store->locks, LOCK_TASKS, id, error) && ending_recover(store, error);
}
