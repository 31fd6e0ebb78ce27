/* What a run takes over from earlier ones: under --once, for longest-first, and on a resume. */
#pragma once

#include "source/ledger.h"
#include "store/runs.h"

/* Within a transaction. For this folder only. */
void past_visit_entries(Store *store, int64_t run, void (*visit)(const Entry *entry, void *context),
			void *context);

/* What the earlier runs with this one's name and key completed, and if asked what they left in doubt. */
Ledger *past_ledger(Store *store, const Run *run, bool with_doubts, GError **error);
/* Refuses, as an ERROR_INPUT, a run whose fingerprint does not begin those of the runs that did anything. */
bool past_check_fingerprint(Store *store, const Run *run, GError **error);
/* The bits of Run.steps_done. */
enum {
	DONE_PROLOG = 1,
	DONE_ON_SUCCESS = 2,
	DONE_TASKS = 4, /* some at least; only past_steps gives it */
};

/* The steps that those runs have made needless: none until one has done anything, and --on-success only if no
 * task has been done since. */
unsigned past_steps(Store *store, const Run *run);
/* Refuses likewise to resume a run after another has carried on under its key. */
bool past_check_latest(Store *store, const Run *run, GError **error);

/* Maps a status row's element to the milliseconds, as a pointer, that it last took under this name. */
GHashTable *past_durations(Store *store, const char *name, GError **error);

typedef struct {
	int attempts;
	uint8_t pledge;
	bool done;
} Progress;

/* Puts the run's pages into the manifest. Returns a Progress for each task, by its number. */
GArray *past_progress(Store *store, const Run *run, Manifest *manifest, GError **error);
