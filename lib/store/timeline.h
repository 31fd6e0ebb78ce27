/* When each of a run's attempts began and ended, and the runs that went before it. */
#pragma once

#include "source/manifest.h"
#include "store/runs.h"

/* One attempt's time on a thread. Times are as from store_now, and started <= ready <= finished. An attempt
 * that nobody has seen end lasts until it was last known to be alive. */
typedef struct {
	int64_t started;
	int64_t ready;
	int64_t finished;
	uint32_t task;
	int thread;
	int attempt;
	uint8_t state;   /* a TaskState: how this attempt ended, whatever became of its task */
	bool is_first;   /* of its task's stints */
	bool is_last;    /* likewise */
	bool is_retried; /* another attempt came after it, or is to come */
} Stint;

typedef struct {
	int64_t id;
	int64_t started;
	int64_t length_ms;
	char *outcome;
	char *summary;
	bool is_whole; /* it did all of its work, in one go */
} PastRun;

enum {
	PAST_RUNS = 30,
};

typedef struct {
	Store *store; /* borrowed */
	Run *run;
	int64_t finished; /* or the present, while it is under way */
	int64_t resumed;  /* the last time that it was, or 0 */
	GArray *stints;   /* by task, then by attempt; main has none */
	GArray *past;     /* of PastRun: the name's finished runs up to this one, oldest first */
} Timeline;

Timeline *timeline_read(Store *store, int64_t run, GError **error);
/* Accepts NULL. */
void timeline_free(Timeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_free)

/* These two read on demand. After a failure they find nothing, and timeline_check reports it. */

/* NULL if the task has none. The caller frees it. */
char *timeline_element(const Timeline *timeline, int64_t task);
void timeline_visit_entries(const Timeline *timeline, void (*visit)(const Entry *entry, void *context),
			    void *context);

bool timeline_check(const Timeline *timeline, GError **error);
