/* The executor of a flow: it passes each task on to the executor for its kind, which it makes when the first
 * such task starts, so that a local flow never loads libcurl. For this folder only. */
#pragma once

#include "executor/executor.h"
#include "flow/binder.h"
#include "runner/state.h"

/* For the runner's next phase. Borrows all three; the events get the runner for their context. */
Executor *mixed_executor_new(Runner *runner, const Binder *binder, const ExecutorEvents *events);
