/* A task: one unit of work with one status row. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
	TASK_SCHEDULED,
	TASK_INITIATING,
	TASK_RUNNING,
	/* The final states. */
	TASK_COMPLETED,
	TASK_FAILED,
	TASK_INITIATION_TIMEOUT,
	TASK_EXECUTION_TIMEOUT,
	TASK_STALLED,
	TASK_CANCELLED,
	TASK_SKIPPED,
	TASK_UNKNOWN,
	TASK_STATES,
} TaskState;

enum {
	ANY_THREAD = -1,
	NO_EXIT_CODE = -1,
	TIMEOUT_EXIT_CODE = 124,
};

/* Where a task stands within the engine, which is finer than what its state shows. */
typedef enum {
	STAGE_OUTSIDE,
	STAGE_QUEUED,
	STAGE_WAITING, /* for its next attempt */
	STAGE_ACTIVE,
	STAGE_STOPPING,
	STAGE_DELIVERING,
} TaskStage;

/* Whether work that must not happen twice may have happened. */
typedef enum {
	PLEDGE_NONE,
	PLEDGE_OWN,       /* this task sent it, and has not seen it fail */
	PLEDGE_INHERITED, /* one did in an earlier run under the same --once key */
} Pledge;

/* A completed task's output, as --once keeps it. */
typedef struct {
	int64_t run;   /* 0 if there is no such task */
	bool in_doubt; /* it is not completed, but has a pledge */
	int64_t task;
	int64_t offset; /* in that run's file of saved output */
	int64_t size;
} Receipt;

typedef struct Task {
	int64_t number;
	bool pinned;          /* `thread` is fixed, as under `run` */
	Receipt earlier;      /* the task that did this work under the same --once key */
	int64_t execution_us; /* its own limit, in place of the policy's, or 0 */

	/* The engine writes these. Times are monotonic microseconds, and 0 until they have come. */
	TaskState state;
	int thread;
	int attempt; /* the latest one, from 1 */
	int exit_code;
	int64_t started_at;
	int64_t ready_at;
	int64_t finished_at;

	/* Whoever drives the engine writes these. */
	bool is_last_attempt; /* it must not be retried; the engine sets it too */
	char *cause;          /* why it is not completed; freed with the task */
	Pledge pledge;        /* the engine clears it when an attempt is seen to fail */
	const char *node;     /* where it runs, unless that is here; interned */
	Receipt saved;
	struct Spool *last_body; /* under --jsonl, that of the latest attempt to fail */
	int64_t progress_done;
	int64_t progress_total;
	struct Attempt *current;
	GList unrecorded;

	/* The engine's own. */
	TaskStage stage;
	TaskState verdict; /* on the latest attempt */
	int failures;
	bool ready_early;
	int64_t timed_from; /* for the limit of the phase that it is in */
	int64_t alive_at;
	int64_t wake_at;
	int64_t overdue_at;
	GSequenceIter *timer;
	GList link;

	size_t count; /* of records (dimension/list.h) */
	size_t size;
	char records[];
} Task;

/* A scheduled task with a copy of the records. `thread` pins it, unless that is ANY_THREAD. */
Task *task_new(int64_t number, int thread, const char *records, size_t size, size_t count);
/* Accepts NULL. */
void task_free(Task *task);

/* Replaces the cause with a copy of this one, which may be NULL. */
void task_set_cause(Task *task, const char *cause);

const char *task_state_name(TaskState state);
/* TASK_UNKNOWN for NULL, or for a name that is none. */
TaskState task_state_from_name(const char *name);
bool task_state_is_final(TaskState state);
bool task_state_is_timeout(TaskState state);
