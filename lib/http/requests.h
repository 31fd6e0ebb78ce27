/* The executor for `http`: an attempt is one request. Its exit code is the answer's status, and its output
 * the answer's body. */
#pragma once

#include "executor/executor.h"
#include "http/client.h"

typedef struct {
	const Options *options;
	/* The request is valid until the next call. A failure is the task's. */
	const Request *(*describe)(void *context, const Task *task, GError **error);
	const ExecutorEvents *events;
	void *context;
} RequestsSetup;

Executor *requests_executor_new(Loop *loop, const RequestsSetup *setup, GError **error);

/* Refuses, as an ERROR_INPUT, what would fail every request, such as a certificate file that is not there. */
bool requests_check(const Options *options, GError **error);

/* How many requests may be under way at once with so many descriptors to spare. At least 1. */
int64_t requests_capacity(int64_t descriptors);
