/* The parts of a response that come from what the tasks reported. Within a transaction, and for this folder
 * only. Both take in only each task's last attempt. */
#pragma once

#include "base/json.h"
#include "store/runs.h"

/* Equal messages folded into one, the gravest first. */
json_t *messages_fold(Db *db, int64_t run);

/* Each counter's sum, with those of the tasks that --once skipped. */
json_t *counters_sum(Db *db, const Run *run);
