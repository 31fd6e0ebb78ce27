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
} ExecutorEvents;

typedef struct Executor Executor;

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
	/* A likely reason why attempts do not end by themselves, or NULL. */
	const char *(*hint)(const Executor *executor);
	/* No attempt may be under way. */
	void (*free)(Executor *executor);
};
