/* Which of a queue's jobs `wait --queue` answers for: those that no such wait has answered for yet, or if
 * there are none, the same as the last time. So no failure goes untold, and none is held against a queue for
 * ever. */
#pragma once

#include "store/store.h"

/* The id of the first of them. A queue that never had a job is an ERROR_INPUT. */
int64_t queue_first_untold(Store *store, const char *queue, GError **error);
/* The id of the queue's next job after this one, or 0. */
int64_t queue_next(Store *store, const char *queue, int64_t id, GError **error);
bool queue_note_told(Store *store, const char *queue, int64_t first, int64_t last, GError **error);
