/* Runs' own records, and the locks that keep two of a kind apart. */
#pragma once

#include "store/store.h"

typedef struct {
	int64_t id;
	int attempt; /* 1, and one more for each resume; 0 for a job that has not started */
	char *name;
	char *verb;
	int64_t started; /* store_now */
	bool finished;
	int exit_status;

	/* What `resume` needs. */
	char *folder;
	char *today;
	GBytes *definition;
	char **fields; /* NULL until the list is known */
	int64_t task_count;
	bool input_ended;
	bool from_stream;    /* its input is standard input, or else cannot be read again */
	unsigned steps_done; /* a bit for each of main's steps that is not to run again */

	char *once_key;
	char *fingerprint; /* of what must be the same under one key */

	char *details; /* a JSON object whose members the response is to have too, or NULL; not stored */
} Run;

static inline bool run_is_waiting(const Run *run)
{
	return run->attempt == 0 && !run->finished;
}

/* Accepts NULL. */
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

/* `which` is an id, a name, or NULL for the latest run. If there is none, it is an ERROR_INPUT. */
Run *run_find(Store *store, const char *which, GError **error);
Run *run_load(Store *store, int64_t id, GError **error);
/* Within a transaction, which fails if there is no such run. For this folder only. */
Run *run_load_within(Store *store, int64_t id);

/* Unless it is to wait, an ERROR_BUSY names the run that is in the way. */
bool run_claim_name(Store *store, const char *name, bool wait, GError **error);
/* Makes the caller the main of an earlier run, once its last task is gone. */
bool run_claim(Store *store, int64_t id, bool wait, GError **error);

/* Stores a new run, with the caller as its main, and gives it its id. */
bool run_begin(Store *store, Run *run, bool durable, GError **error);
/* The part of that within a transaction. For this folder only. */
void run_insert(Store *store, Run *run, const char *queue_key);
/* Opens a claimed run again. */
bool run_reopen(Store *store, Run *run, GError **error);

/* Lets what main has reported so far count after a resume too, as the step that did so will not run again. */
void run_keep_reports(Store *store, const Run *run);
/* Makes unknown what the thread has completed since that time, which is as from store_now. */
void run_distrust(Store *store, const Run *run, int thread, int64_t since, const char *cause);

/* Asks the run's main to stop it. A job that waits is closed at once. */
bool run_ask_to_cancel(Store *store, int64_t id, GError **error);
/* Waits until the run's main and tasks are gone, and sees that its record is closed. */
bool run_outlast(Store *store, int64_t id, GError **error);
