/* Starts a task's process. Needs only the C library. */
#pragma once

#include "keeper/frame.h"

#include <sys/types.h>

/* Runs the arguments in `strings`, which `start` counts, in a new process group with `fds` as descriptors 0
 * to 3 and no signal blocked. Its environment is the keeper's, the variables in `strings`, and `extra`.
 * Returns its pid, or -1 with errno set and no process left. */
pid_t spawn_task(const FrameStart *start, char *strings, char *extra, const int fds[TASK_FDS]);
