/* Reads rows for `status` and `history`, one at a time. What a visitor gets is valid during the call.
 */
#pragma once

#include "engine/task.h"
#include "store/store.h"

typedef struct {
	int64_t task;   /* -1 for all */
	int64_t thread; /* likewise */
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

/* The start of a query, and a row of its result. For this folder only. */
#define SQL_STATUS_ROWS                                                                                      \
	"SELECT task, thread_id, element, attempt, state, exit_code, started, ready, finished,"              \
	" cause, progress_done, progress_total, earlier_run, node FROM tasks"
StatusRow status_row_at(Rows *rows);

typedef void (*StatusVisitor)(const StatusRow *row, void *context);

/* `states` has a bit for each TaskState that is wanted, or is 0 for the table as it stands. With states,
 * main's row comes only if the filter names task 0, and the scheduled tasks that have no row yet come last.
 */
bool view_status(Store *store, int64_t run, TaskFilter filter, unsigned states, StatusVisitor visit,
		 void *context, GError **error);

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
