/* What a run's tasks logged, on standard output. */
#pragma once

#include "store/logs.h"

/* As text, a log's bytes pass as they are, unless they go to a terminal. */
bool present_logs(Store *store, int64_t run, TaskFilter filter, bool json, GError **error);
