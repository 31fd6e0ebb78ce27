/* The response's counters. Within a transaction, and for this folder only. */
#pragma once

#include "base/json.h"
#include "store/runs.h"

/* Each one's sum over the tasks' last attempts, with those of the tasks that --once skipped. */
json_t *counters_sum(Db *db, const Run *run);
