/* Sends a run to the background. The process forks before it opens anything. The child prepares the run with
 * the caller's descriptors, so that it reads the list and tells of errors as usual, and lets go of them once
 * the run is on disk. The parent waits for just that. */
#pragma once

#include "store/store.h"

typedef struct Detachment Detachment;

/* In the child it returns the detachment. In the parent it returns NULL, with the run's id, or with an id of
 * 0 and the child's exit status. */
Detachment *detach_fork(int64_t *id, int *status, GError **error);

/* Leaves the caller's session, terminal and pipes, and lets the parent go. Frees the detachment. */
void detach_release(Detachment *detachment, int64_t id);
/* Without letting the parent go, which then waits for the exit. Accepts NULL. */
void detach_free(Detachment *detachment);

/* Makes the run's own file standard output. At the end that file is put on disk, or removed if it is empty.
 */
bool detach_output_open(const Store *store, int64_t id, GError **error);
bool detach_output_close(const Store *store, int64_t id, GError **error);
