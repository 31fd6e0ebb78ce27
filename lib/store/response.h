/* Merges a run's rows and messages into its response. */
#pragma once

#include "base/json.h"
#include "store/runs.h"

/* What ended the run, other than the end of its tasks. */
typedef enum {
	STOP_NONE,
	STOP_ERROR, /* its input, or something that partrun needs, went wrong */
	STOP_DEADLINE,
	STOP_CANCELLED,
	STOP_INTERRUPTED, /* its main died */
	STOP_NOT_YET,     /* it is under way */
} StopReason;

typedef struct {
	StopReason reason;
	int exit_status; /* if that is settled whatever the tasks did; otherwise 0 */
} Stop;

/* Of two exit statuses, the one that comes first: a signal, 125, 75, 2, 124, 1, 0. */
int exit_status_gravest(int first, int second);

/* Within a transaction. For this folder only. `finished` is as from store_now. */
json_t *response_merge(Store *store, const Run *run, Stop stop, int64_t finished);

/* The stored response, or that of a run under way as it stands. */
json_t *response_read(Store *store, int64_t id, GError **error);
