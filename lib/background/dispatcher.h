/* The process that a state has while jobs wait, and only then: one for each seat (standing.h). It starts each
 * job when its turn comes, as `partrun --job STATE ID`, which first waits for the end of its input. It holds
 * nothing that is not in the state, so it may die at any time: whoever submits, ends or waits for a job
 * starts another, which also serves the seats that have none. */
#pragma once

#include "store/store.h"

#define DISPATCHER_WORD "--dispatcher"
#define JOB_WORD "--job"

/* Starts one, as `partrun --dispatcher STATE`, if jobs wait and there is none at all. */
bool dispatcher_ensure(Store *store, GError **error);
/* The same if there is none for the caller's seat. */
bool dispatcher_ensure_own(Store *store, GError **error);

/* Is the dispatcher until no job waits. Its standard input is the lock file, with its seat taken. */
bool dispatcher_serve(Store *store, GError **error);
