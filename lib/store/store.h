/* The state folder: state.db, the lock file, and each run's scratch folder and saved output. SQL stands
 * only in this folder. A store is for one thread at a time, and blocks. Its errors are ERROR_SYSTEM. */
#pragma once

#include "store/db.h"
#include "store/locks.h"

typedef struct {
	char *folder;
	Db db; /* private */
	Locks locks;
	bool throwaway;
	/* The tasks whose work is done, of those that this process's journal has finished. */
	struct {
		int64_t run;
		int64_t completions;
		int64_t done_earlier;
	} written;
	int64_t ensured_at; /* when a waiter last saw to a dispatcher */
	bool has_jobs;      /* some waited or ran when a run was last closed here */
} Store;

/* Makes the state if there is none, and closes the records of runs whose main has died. */
Store *store_open(const char *folder, GError **error);
/* Whether there is a state to open. */
bool store_exists(const char *folder);
/* For a verb that needs a run: with no state, it is an ERROR_INPUT. */
Store *store_open_existing(const char *folder, GError **error);
/* A state that goes when it is closed, for a dry run. */
Store *store_open_throwaway(GError **error);
/* Lets go of every lock that no keeper holds. Accepts NULL. */
void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)

/* Whether `written` accounts for all of so many tasks of that run, which spares counting its rows. */
bool store_wrote_all_done(const Store *store, int64_t run, int64_t task_count);

/* From now on a state that another process has locked is waited for only briefly. Any thread. */
void store_lose_patience(Store *store);

/* The same from that monotonic time on. Call it before there is a second thread. */
void store_set_deadline(Store *store, int64_t at);

/* What a run may have beside the database. Each name begins with that one's, as the folder may be in use. */
typedef enum {
	FILE_SCRATCH,     /* a folder */
	FILE_SAVED,       /* under --once */
	FILE_STDOUT,      /* of a background run */
	FILE_ENVIRONMENT, /* of a job that waits */
} RunFile;

/* The caller frees it. */
char *store_path(const Store *store, RunFile file, int64_t run);
/* Removes the file, if it is there. */
void store_remove(const Store *store, RunFile file, int64_t run);

/* Milliseconds since 1970. */
static inline int64_t store_now(void)
{
	return g_get_real_time() / G_TIME_SPAN_MILLISECOND;
}
