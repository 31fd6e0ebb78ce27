/* Reads rows for `status` and `history`, one at a time. What a visitor gets is valid during the call.
 */
#pragma once

#include "store/store.h"

/* Each is -1 for all. */
typedef struct {
	int64_t task;
	int64_t thread;
} TaskFilter;

/* A number that is not known is -1, a time 0, and a text NULL. */
typedef struct {
	int64_t task;
	int64_t thread;
	const char *element;
	int64_t attempt;
	const char *state;
	int64_t exit_code;
	int64_t started; /* as from store_now */
	int64_t ready;
	int64_t finished;
	const char *cause;
	int64_t progress_done;
	int64_t progress_total;
	int64_t earlier_run;
	const char *node;
} StatusRow;

bool view_status(Store *store, int64_t run, TaskFilter filter,
		 void (*visit)(const StatusRow *row, void *context), void *context, GError **error);

typedef struct {
	int64_t run;
	const char *name;
	const char *verb;
	int64_t started;
	int64_t finished;
	int64_t exit_status;
	const char *outcome;
	const char *summary;
} HistoryRow;

/* The latest `limit` runs, or all with -1, of that name or with NULL of any. The latest comes first. */
bool view_history(Store *store, const char *name, int64_t limit,
		  void (*visit)(const HistoryRow *row, void *context), void *context, GError **error);
