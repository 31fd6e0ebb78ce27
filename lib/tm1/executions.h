/* The executor for TM1: an attempt is one execution of a process or a chore. Its exit code is the index of
 * its status in tm1_statuses. */
#pragma once

#include "executor/executor.h"
#include "loop/loop.h"
#include "tm1/tm1.h"

typedef struct {
	Tm1 *tm1;
	const Options *options;
	/* Fills the call, which is all zero, and which the executor clears. Its strings must last until the
	 * attempt has ended. A failure is the task's. */
	bool (*describe)(void *context, const Task *task, Tm1Call *call, GError **error);
	const ExecutorEvents *events;
	void *context;
} ExecutionsSetup;

Executor *executions_executor_new(Loop *loop, const ExecutionsSetup *setup, GError **error);
