/* `pipe`: a stream of rows as the source of a run's tasks. For this folder only. */
#pragma once

#include "runner/state.h"

/* Refuses, before the run begins, options that cannot be meant and a file that cannot be read. */
bool dealing_check(const Options *options, GError **error);

/* Deals the rows and runs a task for each thread that gets any, as tasks_run does. The manifest is empty, so
 * this sets the run's task count and its end of input. */
void dealing_run(Runner *runner);
