/* The engine owns tasks' states, timeouts and retries. It does no I/O and reads no clock: events go in, and
 * actions come out of engine_next. An event that no longer applies to its task is ignored. Times are
 * monotonic microseconds. One thread only. */
#pragma once

#include "engine/task.h"
#include "settings/options.h"

/* A limit of 0 is off. */
typedef struct {
	int first_thread; /* tasks that are not pinned get one of `threads`, from this one on */
	int threads;
	int at_once;
	int64_t initiation_us;
	int64_t execution_us;
	int64_t stall_us;
	int64_t retries;
	int64_t retry_delay_us;
	CodeSet retry_on; /* if given, only these exit codes are retried; a timeout counts as 124 */
	Restart restart;  /* attempts without number, in place of `retries` */
	int64_t halt_after;
	uint32_t seed; /* for the jitter */
} Policy;

typedef enum {
	ENDED_OK,
	ENDED_FAILED,
	ENDED_REFUSED, /* it failed, and would again: it is retried only if `retry_on` names its code */
	/* Even if it was told to stop, the state is then unknown. With a pledge there is no retry. */
	ENDED_UNKNOWN,
	ENDED_AWAY,    /* not started, as its thread cannot work yet; only for a task that is not pinned */
	ENDED_NO_ROOM, /* not started for want of processes or descriptors, which is no fault of the task */
} EndKind;

typedef struct {
	EndKind kind;
	int exit_code;
	const char *cause; /* unless it ended well; the engine does not read it */
} Ending;

typedef enum {
	ACTION_START,   /* start an attempt; answer with engine_started, and exactly one engine_ended */
	ACTION_STOP,    /* stop it; its engine_ended is still to come */
	ACTION_RECORD,  /* the task's row has changed */
	ACTION_DELIVER, /* its output is good; answer with engine_delivered */
	ACTION_DISCARD, /* the attempt's output is not */
	ACTION_FINISH,  /* it is in its final state, and the caller's again */
	ACTION_POLL,    /* a timeout is near: read the status table, then call engine_polled; has no task */
} ActionKind;

typedef struct {
	ActionKind kind;
	Task *task;
	/* With ACTION_STOP and ACTION_DISCARD. */
	TaskState verdict; /* TASK_SCHEDULED if it was not started, and the attempt does not count */
} Action;

typedef struct Engine Engine;

Engine *engine_new(const Policy *policy);
/* It must hold no task. Accepts NULL. */
void engine_free(Engine *engine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Engine, engine_free)

/* Lends the task to the engine until ACTION_FINISH. One that was done earlier is only delivered. */
void engine_add(Engine *engine, Task *task, int64_t now);

/* The same for a task that is not to run at all. */
void engine_skip(Engine *engine, Task *task, int64_t now);

/* What the executor saw. */
void engine_started(Engine *engine, Task *task, int64_t now);
void engine_ready(Engine *engine, Task *task, int64_t now);
void engine_alive(Task *task, int64_t now);
void engine_ended(Engine *engine, Task *task, const Ending *ending, int64_t now);
/* The thread of an attempt that ended as ENDED_AWAY may be given tasks again. */
void engine_thread_back(Engine *engine, int thread);

/* `state` is TASK_COMPLETED, or the final state of a task whose output was lost. */
void engine_delivered(Engine *engine, Task *task, TaskState state, int64_t now);

/* All that others had written to the status table by `as_of` has been passed on. */
void engine_polled(Engine *engine, int64_t as_of);
/* The tasks whose attempts are under way. */
const GList *engine_active(const Engine *engine);
/* The task of that number that is still open to change, or NULL. */
Task *engine_find(const Engine *engine, int64_t number);

void engine_cancel(Engine *engine, Task *task, int64_t now);
/* Starts nothing more, and skips what waits. Attempts under way go on. */
void engine_halt(Engine *engine, int64_t now);
/* Starts nothing more, and cancels every task that is not being delivered. */
void engine_stop(Engine *engine, int64_t now);
/* While held, nothing starts. Timeouts go on. */
void engine_hold(Engine *engine, bool held);
/* While it is set, tasks may be silent because their output is not being read, so none stalls. */
void engine_excuse_silence(Engine *engine, bool excused, int64_t now);
/* For so long, until now, nothing was read from the tasks, which may have held them up. No limit counts it.
 */
void engine_excuse_absence(Engine *engine, int64_t us, int64_t now);

/* Yields the next action, if there is one at this time. Carry out each before asking for the next. */
bool engine_next(Engine *engine, int64_t now, Action *action);
/* When engine_next has something new even without an event, or INT64_MAX. */
int64_t engine_wake_at(const Engine *engine);

typedef struct {
	size_t tasks;  /* in all */
	size_t queued; /* that wait for a thread */
	size_t active;
	size_t delivering;
	int at_once; /* the policy's, or fewer since there was no room */
	bool halted; /* by engine_halt, engine_stop or --halt-after */
} EngineLoad;

EngineLoad engine_load(const Engine *engine);
