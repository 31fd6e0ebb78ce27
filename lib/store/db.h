/* One SQLite connection, for this folder only, and for one thread at a time.
 *
 * The first failure sticks: later statements do nothing and find no rows, until db_check reports it. So a
 * transaction reads as a list of statements with one check at its end. */
#pragma once

#include "base/error.h"

#include <sqlite3.h>
#include <stdatomic.h>
#include <stdint.h>

typedef enum {
	DB_READ,    /* one view of the state, for several queries */
	DB_WRITE,   /* survives the death of any process */
	DB_DURABLE, /* survives the machine's too */
} DbMode;

typedef struct {
	sqlite3 *handle;
	char *path;
	GHashTable *statements; /* by the address of their text */
	GError *failure;
	DbMode sync_mode; /* DB_READ until it is set: SQLite's default depends on how that was built */
	int turns_fd;     /* a file that writers lock in turn, or -1; borrowed */
	bool has_turn;
	int64_t waiting_since;
	int64_t deadline_at;   /* monotonic; from then on it is impatient */
	atomic_bool impatient; /* wait only briefly for others' locks */
} Db;

typedef struct {
	int type; /* SQLITE_INTEGER and so on; anything else is NULL */
	int size; /* -1 for text that ends in a NUL */
	union {
		int64_t number;
		double real;
		const void *bytes; /* borrowed until the statement is over */
	};
} DbValue;

static inline DbValue db_int(int64_t number)
{
	return (DbValue){ .type = SQLITE_INTEGER, .number = number };
}

/* NULL in place of `none`. */
static inline DbValue db_int_unless(int64_t number, int64_t none)
{
	return (DbValue){ .type = number == none ? SQLITE_NULL : SQLITE_INTEGER, .number = number };
}

static inline DbValue db_text(const char *text)
{
	return (DbValue){ .type = SQLITE_TEXT, .bytes = text, .size = -1 };
}

static inline DbValue db_blob(const void *bytes, size_t size)
{
	return (DbValue){ .type = SQLITE_BLOB, .bytes = size ? bytes : "", .size = (int)MIN(size, INT_MAX) };
}

static inline DbValue db_bytes(GBytes *bytes)
{
	return db_blob(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

bool db_open(Db *db, const char *path, GError **error);
void db_close(Db *db);

/* A statement under way. */
typedef sqlite3_stmt Rows;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rows, sqlite3_reset)

/* `sql` must be a literal, as it is prepared only once. Its parameter N is values[N]. */
Rows *db_start(Db *db, const char *sql, const DbValue *values);
#define db_query(db, sql, ...) db_start(db, sql, (const DbValue[]){ { 0 }, __VA_ARGS__ })
bool db_next(Db *db, Rows *rows);

/* Runs the statement, and gives its first row's first column, or 0. */
int64_t db_finish(Db *db, Rows *rows);
#define db_run(db, sql, ...) db_finish(db, db_query(db, sql, __VA_ARGS__))
/* Runs several statements, which have no parameters. */
void db_script(Db *db, const char *sql);

/* NULL for NULL. Valid until the next row. */
const char *db_text_at(Rows *rows, int column);
int64_t db_int_at(Rows *rows, int column);
int64_t db_int_or(Rows *rows, int column, int64_t none);
GBytes *db_bytes_at(Rows *rows, int column);

void db_begin(Db *db, DbMode mode);
/* Commits, or after a failure rolls back, and then checks. */
bool db_commit(Db *db, GError **error);
/* Reports the failure, if there was one, and clears it. */
bool db_check(Db *db, GError **error);
/* Makes SQLite's latest result the failure. */
void db_fail(Db *db);
