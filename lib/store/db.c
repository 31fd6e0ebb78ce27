#include "store/db.h"

#include <errno.h>
#include <signal.h>
#include <sys/file.h>

#define KEPT_OPEN "another process has kept a write transaction open"

enum {
	SHORTEST_PAUSE_US = 100,
	LONGEST_PAUSE_US = 20000,
	PATIENCE_US = 5 * G_TIME_SPAN_MINUTE,
	SHORT_PATIENCE_US = 3 * G_TIME_SPAN_SECOND,
};

/* A run blocks these, and reads them only while its loop turns. */
static bool is_asked_to_end(void)
{
	sigset_t pending;
	return sigpending(&pending) == 0 && (sigismember(&pending, SIGINT) ||
					     sigismember(&pending, SIGTERM) || sigismember(&pending, SIGHUP));
}

static int wait_for_lock(void *context, int tries)
{
	Db *db = context;
	int64_t now = g_get_monotonic_time();
	if (tries == 0)
		db->waiting_since = now;
	int64_t waited = now - db->waiting_since;
	if (waited > PATIENCE_US ||
	    (waited > SHORT_PATIENCE_US && (db->impatient || now > db->deadline_at || is_asked_to_end())))
		return false;
	g_usleep((gulong)CLAMP(waited / 4, SHORTEST_PAUSE_US, LONGEST_PAUSE_US));
	return true;
}

/* A commit may go on to a checkpoint, for which SQLite holds no write lock. Before 3.51.3 a write by another
 * process at that moment could, rarely, lose pages. So partrun's own writers take turns. */
static void take_turn(Db *db)
{
	for (int tries = 0; db->turns_fd >= 0 && !db->has_turn && !db->failure; tries++) {
		db->has_turn = flock(db->turns_fd, LOCK_EX | LOCK_NB) == 0;
		if (!db->has_turn && (errno != EWOULDBLOCK || !wait_for_lock(db, tries)))
			error_set(&db->failure, ERROR_SYSTEM,
				  "the state in %s: database is locked: " KEPT_OPEN, db->path);
	}
}

static void finalize(void *statement)
{
	sqlite3_finalize(statement);
}

bool db_open(Db *db, const char *path, GError **error)
{
	/* The statistics cost a lock for each allocation. Refused, harmlessly, once SQLite is in use. */
	sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
	/* Or it would set up 20 pages at once, of which a short verb needs half. */
	sqlite3_config(SQLITE_CONFIG_PAGECACHE, NULL, 0, 0);
	*db = (Db){
		.path = g_strdup(path),
		.statements = g_hash_table_new_full(NULL, NULL, NULL, finalize),
		.sync_mode = DB_READ,
		.turns_fd = -1,
		.deadline_at = INT64_MAX,
	};
	if (sqlite3_open_v2(path, &db->handle, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL) !=
	    SQLITE_OK)
		db_fail(db);
	else
		sqlite3_busy_handler(db->handle, wait_for_lock, db);
	return db_check(db, error);
}

void db_close(Db *db)
{
	g_clear_pointer(&db->statements, g_hash_table_unref);
	sqlite3_close(g_steal_pointer(&db->handle));
	g_clear_pointer(&db->path, g_free);
	g_clear_error(&db->failure);
}

void db_fail(Db *db)
{
	if (db->failure)
		return;
	int code = sqlite3_errcode(db->handle);
	int cause = code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(db->handle) : 0;
	const char *more = cause ? g_strerror(cause)
			   : code == SQLITE_CORRUPT || code == SQLITE_NOTADB
				   ? "it is damaged, and was left as it is"
			   : code == SQLITE_BUSY ? KEPT_OPEN
						 : NULL;
	error_set(&db->failure, ERROR_SYSTEM, "the state in %s: %s%s%s", db->path, sqlite3_errmsg(db->handle),
		  more ? ": " : "", more ? more : "");
}

static int bind_value(Rows *rows, int index, const DbValue *value)
{
	switch (value->type) {
	case SQLITE_INTEGER:
		return sqlite3_bind_int64(rows, index, value->number);
	case SQLITE_FLOAT:
		return sqlite3_bind_double(rows, index, value->real);
	case SQLITE_TEXT:
		return sqlite3_bind_text(rows, index, value->bytes, (int)value->size, SQLITE_STATIC);
	case SQLITE_BLOB:
		return sqlite3_bind_blob64(rows, index, value->bytes, (sqlite3_uint64)value->size,
					   SQLITE_STATIC);
	default:
		return sqlite3_bind_null(rows, index);
	}
}

Rows *db_start(Db *db, const char *sql, const DbValue *values)
{
	if (db->failure)
		return NULL;
	Rows *rows = g_hash_table_lookup(db->statements, sql);
	if (!rows) {
		if (sqlite3_prepare_v2(db->handle, sql, -1, &rows, NULL) != SQLITE_OK) {
			db_fail(db);
			return NULL;
		}
		g_hash_table_insert(db->statements, (void *)sql, rows);
	}
	for (int index = sqlite3_bind_parameter_count(rows); index > 0; index--)
		if (bind_value(rows, index, &values[index]) != SQLITE_OK)
			db_fail(db);
	return rows;
}

bool db_next(Db *db, Rows *rows)
{
	if (db->failure)
		return false;
	int result = sqlite3_step(rows);
	if (result != SQLITE_ROW && result != SQLITE_DONE)
		db_fail(db);
	return result == SQLITE_ROW;
}

int64_t db_finish(Db *db, Rows *rows)
{
	int64_t first = db_next(db, rows) ? db_int_at(rows, 0) : 0;
	sqlite3_reset(rows);
	return first;
}

void db_script(Db *db, const char *sql)
{
	if (!db->failure && sqlite3_exec(db->handle, sql, NULL, NULL, NULL) != SQLITE_OK)
		db_fail(db);
}

const char *db_text_at(Rows *rows, int column)
{
	return (const char *)sqlite3_column_text(rows, column);
}

int64_t db_int_at(Rows *rows, int column)
{
	return sqlite3_column_int64(rows, column);
}

int64_t db_int_or(Rows *rows, int column, int64_t none)
{
	return sqlite3_column_type(rows, column) == SQLITE_NULL ? none : db_int_at(rows, column);
}

GBytes *db_bytes_at(Rows *rows, int column)
{
	const void *bytes = sqlite3_column_blob(rows, column);
	return g_bytes_new(bytes, (gsize)sqlite3_column_bytes(rows, column));
}

void db_begin(Db *db, DbMode mode)
{
	if (mode == DB_READ) {
		db_run(db, "BEGIN");
		return;
	}
	if (db->sync_mode != mode)
		db_script(db,
			  mode == DB_DURABLE ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL");
	if (!db->failure)
		db->sync_mode = mode;
	take_turn(db);
	/* A transaction that began by reading would fail at once, without waiting, if another wrote. */
	db_run(db, "BEGIN IMMEDIATE");
}

bool db_commit(Db *db, GError **error)
{
	db_run(db, "COMMIT");
	if (!sqlite3_get_autocommit(db->handle))
		sqlite3_exec(db->handle, "ROLLBACK", NULL, NULL, NULL);
	if (db->has_turn)
		flock(db->turns_fd, LOCK_UN);
	db->has_turn = false;
	return db_check(db, error);
}

bool db_check(Db *db, GError **error)
{
	if (!db->failure)
		return true;
	g_propagate_error(error, g_steal_pointer(&db->failure));
	return false;
}
