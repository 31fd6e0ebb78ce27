/* Waits for a run that another process runs, or is still to run. */
#pragma once

#include "base/json.h"
#include "store/runs.h"

/* Whether the caller is one of its tasks, and so would wait for itself. */
bool await_is_own(const Store *store, int64_t id);

/* Its response, once its last process is gone. */
json_t *await_response(Store *store, int64_t id, GError **error);

/* Whether it has ended, without waiting. Like the other, it sees that a job which waits will be started. */
bool await_is_over(Store *store, int64_t id, GError **error);
