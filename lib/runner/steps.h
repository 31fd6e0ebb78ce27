/* Main's own steps: scripts that run as thread 0, watched like tasks, but with no limit except the deadline.
 * For this folder only. */
#pragma once

#include "runner/state.h"

/* Returns whether the run may go on: there is no prolog, or it has succeeded, now or before a resume. */
bool steps_run_prolog(Runner *runner);

/* Makes the plan, with a list command as one of the steps. Its failure is an ERROR_FAILED that main has told.
 */
bool steps_make_plan(Runner *runner, GError **error);

/* --on-success or --on-failure, and then --epilog. */
void steps_run_last(Runner *runner);

/* Refuses a script with a placeholder that cannot be meant. */
bool steps_check(const Scope *scope, GError **error);
