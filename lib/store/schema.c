#include "store/schema.h"

#include <inttypes.h>

#define FORMAT_VERSION 1
/* "prun" */
#define APPLICATION_ID 1886549358

enum {
	WAL_TRIES = 5000,
	WAL_RETRY_US = 2000,
};

/* The singular names are public, and the plural ones are partrun's own. */
// clang-format off
static const char tables[] =
	"CREATE TABLE runs(id INTEGER PRIMARY KEY AUTOINCREMENT, name, name_key, verb, started, finished,"
	" attempt, once_key, fingerprint, task_count, input_ended, steps_done, exit_status, outcome, summary,"
	" from_stream, has_deeds, queue_key, folder, today, fields, definition, json);"
	"CREATE INDEX runs_by_name ON runs(name_key, id);"
	"CREATE INDEX runs_by_key ON runs(name_key, once_key, id) WHERE once_key IS NOT NULL;"
	"CREATE INDEX runs_open ON runs(id) WHERE finished IS NULL AND attempt > 0;"
	"CREATE INDEX runs_by_queue ON runs(queue_key, id) WHERE queue_key IS NOT NULL;"
	"CREATE TABLE tasks(run_id INTEGER, task INTEGER, thread_id INTEGER, element TEXT, attempt INTEGER,"
	" state TEXT, exit_code INTEGER, started, ready, finished, cause, progress_done, progress_total,"
	" earlier_run, earlier_task, saved_offset, saved_size, pledge, node, PRIMARY KEY(run_id, task))"
	" WITHOUT ROWID;"
	"CREATE TABLE attempts(run_id INTEGER, task INTEGER, attempt, thread_id, state, started, ready, finished,"
	" PRIMARY KEY(run_id, task, attempt)) WITHOUT ROWID;"
	"CREATE TABLE jobs(run_id INTEGER PRIMARY KEY, stage, lane, width);"
	"CREATE INDEX jobs_by_lane ON jobs(stage, lane, run_id);"
	"CREATE TABLE needs(needed INTEGER, run_id INTEGER, PRIMARY KEY(needed, run_id)) WITHOUT ROWID;"
	"CREATE INDEX needs_by_run ON needs(run_id);"
	"CREATE TABLE queues(key PRIMARY KEY, first_told, last_told) WITHOUT ROWID;"
	"CREATE TABLE pages(run_id INTEGER, entries);"
	"CREATE INDEX pages_by_run ON pages(run_id);"
	"CREATE TABLE logs(run_id INTEGER, task INTEGER, attempt, stream, position, is_tail, bytes);"
	"CREATE INDEX logs_by_task ON logs(run_id, task);"
	"CREATE TABLE counters(run_id INTEGER, task INTEGER, attempt, name, amount);"
	"CREATE INDEX counters_by_task ON counters(run_id, task);"
	"CREATE TABLE requests(run_id INTEGER, task INTEGER, state);"
	"CREATE TABLE message(run_id INTEGER NOT NULL, task INTEGER, thread_id INTEGER,"
	/* For IN, SQLite would build a table of the three words at every INSERT. */
	" severity TEXT NOT NULL CHECK(severity = 'info' OR severity = 'warning' OR severity = 'error'),"
	" text TEXT NOT NULL, attempt INTEGER);"
	"CREATE INDEX message_by_run ON message(run_id);"
	"CREATE INDEX message_from_others ON message(run_id, task) WHERE attempt IS NULL;"
	"CREATE VIEW run AS SELECT id, name, verb, " SQL_TIME("started") " AS started_at, "
	SQL_TIME("finished") " AS finished_at, exit_status FROM runs;"
	"CREATE VIEW response AS SELECT id AS run_id, outcome, summary, json FROM runs WHERE json IS NOT NULL;"
	"CREATE VIEW status AS SELECT run_id, task, thread_id, element, attempt, state, exit_code, "
	SQL_TIME("started") " AS started_at, " SQL_TIME("ready") " AS ready_at, "
	SQL_TIME("finished") " AS finished_at, cause, progress_done, progress_total, earlier_run, node FROM tasks;"
	/* Others' changes go to `requests` too, where main's own writes cannot cover them up. */
	"CREATE TRIGGER status_request INSTEAD OF UPDATE OF state ON status"
	" WHEN old.state IN " SQL_OPEN_STATES " AND new.state IS NOT old.state BEGIN"
	" SELECT RAISE(ABORT, 'a state can only be set to running or cancelled')"
	" WHERE new.state IS NOT 'running' AND new.state IS NOT 'cancelled';"
	" UPDATE tasks SET state = new.state WHERE run_id = old.run_id AND task = old.task;"
	" INSERT INTO requests VALUES(old.run_id, old.task, new.state); END;"
	"PRAGMA application_id = " G_STRINGIFY(APPLICATION_ID) ";"
	"PRAGMA user_version = " G_STRINGIFY(FORMAT_VERSION) ";";
// clang-format on

typedef struct {
	int64_t application;
	int64_t version;
	bool empty;
} Format;

/* Within a transaction. */
static Format read_format(Db *db)
{
	return (Format){
		.application = db_run(db, "PRAGMA application_id"),
		.version = db_run(db, "PRAGMA user_version"),
		.empty = db_run(db, "PRAGMA schema_version") == 0,
	};
}

/* The switch does not wait for others' locks by itself. */
static void switch_to_wal(Db *db)
{
	for (int tries = 1; sqlite3_exec(db->handle, "PRAGMA journal_mode = WAL", NULL, NULL, NULL);
	     tries++) {
		if (sqlite3_errcode(db->handle) != SQLITE_BUSY || tries == WAL_TRIES) {
			db_fail(db);
			return;
		}
		g_usleep(WAL_RETRY_US);
	}
}

static bool create(Db *db, Format *format, GError **error)
{
	switch_to_wal(db);
	db_begin(db, DB_WRITE);
	if (read_format(db).empty)
		db_script(db, tables);
	*format = read_format(db);
	return db_commit(db, error);
}

bool schema_prepare(Db *db, GError **error)
{
	/* Until the file is known to be ours, even closing it must write nothing. */
	sqlite3_db_config(db->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true, NULL);
	db_begin(db, DB_READ);
	Format format = read_format(db);
	if (!db_commit(db, error) || (format.empty && !format.version && !create(db, &format, error)))
		return false;
	if (format.application != APPLICATION_ID)
		return error_set(error, ERROR_SYSTEM,
				 "%s is another program's database, and was left as it is", db->path);
	if (format.version != FORMAT_VERSION)
		return error_set(error, ERROR_SYSTEM,
				 "the state in %s has format %" PRId64
				 ", from a newer partrun, and was left as it "
				 "is: this one reads format %d",
				 db->path, format.version, FORMAT_VERSION);
	sqlite3_db_config(db->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false, NULL);
	/* A copy that was made with VACUUM INTO has lost the mode. */
	switch_to_wal(db);
	return db_check(db, error);
}
