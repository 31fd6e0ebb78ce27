/* `flow`: a task file as the source of a run's tasks. For this folder only. */
#pragma once

#include "flow/flow.h"
#include "flow/roster.h"
#include "runner/state.h"

/* Reads the task file, and lets the options adopt its name and settings. It asks no server. */
Flow *graph_read(Options *options, GError **error);

/* Expands and checks plan->flow, and adds an entry to the manifest for each task, in the file's order, with
 * what plan->ledger has on it. Its record is its name and then its whole definition, so that a resume needs
 * neither the file nor the server's lists. `past` may be NULL. */
bool graph_plan(Plan *plan, Store *past, GError **error);

/* roster_priorities, by the earlier runs of that name. `past` and `name` may be NULL. */
double *graph_priorities(const Roster *roster, Store *past, const char *name, GError **error);

/* Runs the manifest's tasks, as tasks_run does. */
void graph_run(Runner *runner);

/* Both do nothing without --result-file. The first makes it say that the run has not succeeded, which then
 * stands if the run is refused or killed; it refuses to write over the task file. The second writes the
 * outcome, once there is a response. */
bool graph_void_result(const Options *options, GError **error);
void graph_conclude(Runner *runner);
