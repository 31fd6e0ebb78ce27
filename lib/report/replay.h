/* What recorded durations come to when they are dealt again. */
#pragma once

#include "report/course.h"

/* When the last task would end, if each in turn went to the first of the threads to be free and took as long
 * as it did. `tasks` holds last stints, and `threads` is at least 1. */
int64_t replay_ms(const GPtrArray *tasks, guint threads);
