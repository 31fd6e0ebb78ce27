/* `pipe`: a stream of rows as the source of a run's tasks. For this folder only. */
#pragma once

#include "pipe/head.h"
#include "runner/state.h"

/* What the options say of the rows. */
bool dealing_layout(const Options *options, Layout *layout, GError **error);
/* The input's, or NULL for standard input. */
const char *dealing_path(const Options *options);

/* Refuses, before the run begins, options that cannot be meant and a file that cannot be read. */
bool dealing_check(const Options *options, GError **error);

/* Deals the rows and runs a task for each thread that gets any, as tasks_run does. The manifest is empty, so
 * this sets the run's task count and its end of input. */
void dealing_run(Runner *runner);
