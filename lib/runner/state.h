/* What the parts of a runner share. For this folder only. */
#pragma once

#include "executor/brood.h"
#include "output/output.h"
#include "runner/runner.h"
#include "store/journal.h"
#include "store/lookout.h"
#include "store/response.h"

/* See ExecutorEvents.distrust. */
typedef struct {
	int thread;
	int64_t since;
	const char *cause;
} Suspect;

struct Runner {
	/* From its preparation on. */
	const Options *options;
	Options *restored;
	uint64_t descriptor_limit;
	bool has_name;            /* it holds the lock, or needs none */
	bool is_background;       /* and so is stored before it is executed */
	unsigned steps_inherited; /* from the earlier runs under its --once key */
	Store *store;
	Store *past; /* where earlier runs are: `store`, but in a dry run another or none */
	Run *run;
	struct Flow *flow;
	Plan *plan;

	/* While it executes. */
	Loop *loop;
	Scratch *scratch;
	Journal *journal;
	Lookout *lookout; /* from when it is first needed */
	Brood *brood;
	Output *output;
	Task *main; /* its own status row */
	struct Phase *phase;
	GQueue pledges; /* of the tasks that wait for theirs to be stored, the oldest first */
	GArray *suspects;
	int64_t completed; /* tasks, by this main */

	/* See stop.h. */
	Stop stop;
	char *stop_cause;
	int signal;
	int64_t signalled_at;
	int64_t deadline_at;
	bool has_overslept;
	Watch signals;
	Timer deadline;
	Timer reader_check;

	json_t *response;
	GError *error;
};
