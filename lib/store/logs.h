/* Reads a run's logs, a piece at a time. What a visitor gets is valid during the call. */
#pragma once

#include "store/views.h"

typedef struct {
	int64_t task;
	int64_t thread;
	const char *element;
	int64_t attempt;
	const char *stream; /* stderr, stdout, or for task 0 the step */
	int64_t position;   /* in the stream; past a cap, bytes before it may be missing */
	bool is_tail;
	const char *bytes;
	size_t size;
} LogRow;

typedef void (*LogVisitor)(const LogRow *row, void *context);

/* They come by task, then by attempt, and within one stream in order. Returns through *mark where the log
 * ended then. */
bool logs_read(Store *store, int64_t run, TaskFilter filter, LogVisitor visit, void *context, int64_t *mark,
	       GError **error);
/* What was stored after *mark, in that order. A tail comes again whenever it has moved on. */
bool logs_read_on(Store *store, int64_t run, TaskFilter filter, LogVisitor visit, void *context,
		  int64_t *mark, GError **error);
