/* A run's plan: its list, read and dealt into tasks, and its WORK, checked against each of them. */
#pragma once

#include "dimension/dimension.h"
#include "source/ledger.h"
#include "source/vault.h"
#include "store/past.h"
#include "tm1/tm1.h"
#include "work/work.h"

typedef struct {
	Scope scope;
	Work *work; /* NULL until the plan is made */
	const char *folder;
	Manifest *manifest;
	GArray *weights; /* a double for each task, from 0; empty if nothing was weighed */

	/* A list that is read while it runs: the manifest is still to be filled, with the ledger's help. */
	bool streams;
	Ledger *ledger;

	Vault *vault; /* under `http` */
	Tm1 *tm1;
	struct Flow *flow; /* the task file, until it is in the manifest; not the plan's to free */
	Command command;   /* room for any caller's */

	GArray *progress; /* on a resume: see past_progress */
	GHashTable *output_paths;
} Plan;

/* Borrows the options, and the run's date and folder. */
Plan *plan_new(const Options *options, const Run *run);
/* Accepts NULL. */
void plan_free(Plan *plan);

/* Whether any dimension is read from standard input, from a file, or from a command. */
bool plan_reads_stdin(const Options *options);
bool plan_reads_file(const Options *options);
bool plan_runs_command(const Options *options);
/* What ends each element in a share, and on a persistent worker's input. */
char plan_separator(const Options *options);

/* Reads the dimensions, and sets the run's fields, fingerprint, task count and end of input. `past` is the
 * store that earlier runs are in, or NULL. After a failure the run has no fields. */
bool plan_make(Plan *plan, Run *run, Store *past, const Providers *providers, GError **error);
/* Takes the plan from a stored run that has fields. */
bool plan_restore(Plan *plan, const Run *run, Store *store, GError **error);

Binding plan_binding(const Plan *plan, const Entry *entry);
/* All zero, unless this is a resume. */
Progress plan_progress(const Plan *plan, int64_t task);
/* What the run's --process is for one attempt. */
bool plan_tm1_call(Plan *plan, const Binding *binding, bool for_display, Tm1Call *call, GError **error);

/* The checks of plan_make: of the WORK, as far as that needs no task, and then of each task in the manifest.
 */
bool plan_check_work(Plan *plan, GError **error);
bool plan_check_tasks(Plan *plan, Run *run, Store *past, GError **error);
/* Refuses other WORK than was done under the run's --once key. It needs no list. */
bool plan_check_key(Plan *plan, Run *run, Store *past, GError **error);
/* Refuses a task whose --output-file is another's. plan_make has done so unless the plan streams. */
bool plan_claim_output(Plan *plan, const Entry *entry, GError **error);
