/* Makes the executor for a kind of WORK, and tells it what each attempt is. For this folder only. */
#pragma once

#include "executor/process.h"
#include "runner/state.h"

/* For the run's own WORK, whichever kind it is. */
Executor *executors_for_work(Runner *runner, GError **error);

/* What that would make an executor for commands from, for a source that needs to change a part. Its context
 * is the runner. */
ProcessSetup executors_process_setup(Runner *runner);
