/* The executor for commands: each thread has a keeper, which runs a process for each task, or one
 * persistent worker for many. */
#pragma once

#include "executor/executor.h"
#include "executor/link.h"
#include "executor/srun.h"

typedef struct {
	int threads; /* they are numbered from 0 */
	CodeSet ok_exit;
	bool persistent;
	bool answers_with_codes; /* its workers are hosts of --call, which say `done CODE` */
	SlurmSetup slurm;        /* all zero for threads on main's machine */

	/* Says how to start the task's process, or its worker. A failure is the task's. */
	bool (*describe)(void *context, const Task *task, Launch *launch, GError **error);
	/* Appends what a persistent worker is sent for the task. Likewise. */
	bool (*hand)(void *context, const Task *task, GString *message, GError **error);
	const ExecutorEvents *events;
	void *context;
} ProcessSetup;

/* A persistent worker's last task must have the number 0. It ends the worker's input, and is over when the
 * worker is, so that what a worker does on its way out is watched and judged like the rest. */
Executor *process_executor_new(Loop *loop, Brood *brood, const ProcessSetup *setup);

/* Whether the thread has a persistent worker that is still due its last task. */
bool process_executor_has_worker(const Executor *executor, int thread);

/* Lets the thread's process, if it has one with Launch.must_read_input, see the end of that input once main
 * has closed it. */
void process_executor_end_input(Executor *executor, int thread);
