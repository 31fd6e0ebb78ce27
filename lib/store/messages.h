/* The response's messages. Within a transaction, and for this folder only. */
#pragma once

#include "base/json.h"
#include "store/db.h"

/* Those of the tasks' last attempts, with equal ones folded into one, the gravest first. */
json_t *messages_fold(Db *db, int64_t run);
