/* The one process that a state has while jobs wait, and only then. It starts each when its turn comes, as
 * `partrun --job STATE ID`. It holds nothing that is not in the state, so it may die at any time: whoever
 * submits, ends or waits for a job starts another. */
#pragma once

#include "store/store.h"

#define DISPATCHER_WORD "--dispatcher"
#define JOB_WORD "--job"

/* Starts one, as `partrun --dispatcher STATE`, if jobs wait and there is none. */
bool dispatcher_ensure(Store *store, GError **error);

/* Is the dispatcher until no job waits, unless there is one already. */
bool dispatcher_serve(Store *store, GError **error);
