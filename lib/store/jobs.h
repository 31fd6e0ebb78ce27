/* Jobs that wait their turn: in a queue, after other runs, or for their name. One that waits is a run with no
 * attempt and no process. Whoever is about to start one decides so under the write lock, so no limit is ever
 * exceeded and no job starts twice, whichever process dies. */
#pragma once

#include "store/environment.h"
#include "store/runs.h"

typedef struct {
	const char *queue;   /* or NULL */
	int64_t width;       /* how many of the queue's jobs may run while this one does */
	const GArray *needs; /* the ids of the runs that must succeed first, as int64_t */
	bool has_name;       /* the caller holds the lock of the run's name, if it has one */
	bool waits_for_name; /* rather than being refused by a namesake that waits too */
	Standing standing;
} Job;

/* Stores the run, on disk. If it may start at once the caller is its main, as after run_begin. Otherwise its
 * attempt is 0, the caller's environment is kept for it, and it is not due until the caller has closed the
 * store. */
bool jobs_submit(Store *store, Run *run, const Job *job, GError **error);

/* Makes the caller the main of a job that waited, and leaves its environment for the caller to remove. NULL
 * with no error if it is not that job's turn after all. */
Run *jobs_start(Store *store, int64_t id, GError **error);
/* For the resume of a claimed job: refuses it if a run that it needs has not succeeded, and waits for room in
 * its queue, ahead of the jobs that wait there. */
bool jobs_rejoin(Store *store, const Run *run, const Job *job, GError **error);

/* Whether any job waits. */
bool jobs_are_waiting(Store *store);
/* Closes the jobs that can never start, and appends to `due` the ids, as int64_t, of at most `most` whose
 * turn it is. Those that have not started by the next call come again. */
bool jobs_find_due(Store *store, GArray *due, guint most, GError **error);
/* The job that is to start after this one in its queue or under its name, or 0. */
int64_t jobs_next_in_line(Store *store, int64_t id);

/* Within a transaction, and for this folder only: the run has ended, and with `is_gone` so have its
 * processes. */
void jobs_note_ending(Store *store, int64_t id, bool succeeded, bool is_gone);
