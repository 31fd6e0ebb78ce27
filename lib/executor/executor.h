/* An executor carries out attempts. It never retries or times anything. Loop thread only. */
#pragma once

#include "engine/engine.h"
#include "executor/report.h"

/* By their descriptors' numbers. */
typedef enum {
	STREAM_OUTPUT = 1,
	STREAM_ERRORS = 2,
} Stream;

/* For each start there is exactly one `ended`, after all else. Any may come from within a call to the
 * executor, and none may call it. What they are handed is valid during the call. */
typedef struct {
	void (*started)(void *context, Task *task);
	void (*report)(void *context, Task *task, const Report *report);
	void (*output)(void *context, Task *task, Stream stream, const char *bytes, size_t size);
	void (*ended)(void *context, Task *task, const Ending *ending);

	/* After `started`, and before work is sent that must not happen twice. Once that is on disk,
	 * `proceed` is called from the loop, unless the attempt has ended or the run has been stopped. It may
	 * use the events. */
	void (*pledge)(void *context, Task *task, void (*proceed)(void *argument), void *argument);
	/* A thread whose attempt ended as ENDED_AWAY may be given tasks again. */
	void (*thread_back)(void *context, int thread);
	/* What the thread has completed since that time may belong to other tasks. */
	void (*distrust)(void *context, int thread, int64_t since, const char *cause);
	/* The executor cannot go on, which stops the run. Its attempts must still end. */
	void (*failed)(void *context, const GError *error);
} ExecutorEvents;

typedef struct Executor Executor;

/* `hurry`, `release` and `hint` may be NULL. */
struct Executor {
	void (*start)(Executor *executor, Task *task);
	/* Ignores a task that is not under way. */
	void (*stop)(Executor *executor, Task *task);
	/* Cuts short the grace of all that is being stopped. */
	void (*hurry)(Executor *executor);
	/* While paused, the tasks' output is left unread. Their reports are not. */
	void (*pause)(Executor *executor, bool paused);
	/* The thread, whose attempt has ended, will get no other task. */
	void (*release)(Executor *executor, int thread);
	/* A likely reason why this attempt, or with NULL any, does not end by itself, or NULL. */
	const char *(*hint)(const Executor *executor, const Task *task);
	/* No attempt may be under way. */
	void (*free)(Executor *executor);
};
