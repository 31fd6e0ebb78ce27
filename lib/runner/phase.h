/* A run is a sequence of phases: main's steps, and its tasks. A phase joins an engine to an executor, the
 * output and the journal, and turns the loop until its tasks are over. For this folder only. */
#pragma once

#include "executor/executor.h"
#include "runner/state.h"

typedef struct Phase Phase;

struct Phase {
	/* Its maker fills these, and leaves the rest 0. */
	Runner *runner;
	Policy policy;
	Executor *executor;
	/* The name of one of main's steps, whose tasks are all number 0 and have no rows. NULL for the tasks.
	 */
	const char *step;
	bool prints;     /* a step whose standard output is the run's, rather than more of its errors */
	bool is_cleanup; /* its tasks start whatever stops the run, since they end what is running */
	GString *gather; /* takes a step's standard output instead */
	/* Adds the tasks that are near their turn, and says when to be called again. NULL if all were added.
	 */
	enum Supply {
		SUPPLY_OVER,
		SUPPLY_LATER,
		SUPPLY_NOW
	} (*supply)(Phase *phase);
	/* May be NULL. The task has reached its final state; `supply` is called again afterwards. */
	void (*finished)(Phase *phase, const Task *task);
	/* May be NULL. For tasks_watch to call once the tasks are over, before the workers are dismissed. */
	void (*close)(Phase *phase);
	void *context;

	Engine *engine;
	bool failed;
	bool has_news; /* for `supply` */
	size_t bytes;  /* of the records of the tasks that it holds */
	int64_t ended[TASK_STATES];
	bool held; /* nothing new starts */
	bool paused;
	bool stopped;
	bool announcing; /* the first rows are being written, before anything starts */
	bool told_of_no_room;
};

void phase_begin(Phase *phase);
/* Takes the task. */
void phase_add(Phase *phase, Task *task);
/* Takes a task that is not to run, and records it as skipped for this cause. */
void phase_skip(Phase *phase, Task *task, const char *cause);
/* Adds a step's task for this thread. */
void phase_add_step(Phase *phase, int thread);
/* Returns whether every task completed. */
bool phase_run(Phase *phase);

void phase_halt(Phase *phase);
void phase_stop(Phase *phase);
void phase_hurry(Phase *phase);

/* Both have the runner for their context, and go to the phase under way. */
extern const JournalEvents phase_journal_events;
extern const SinkEvents phase_output_events;
