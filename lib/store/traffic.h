/* The part of a response that tells of requests. Within a transaction, and for this folder only. */
#pragma once

#include "base/json.h"
#include "store/db.h"

/* Adds `statuses`, a count for each HTTP status, and `latency_ms`, over each answered task's last attempt. */
void traffic_describe(Db *db, int64_t run, json_t *response);
