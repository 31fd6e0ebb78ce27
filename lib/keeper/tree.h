/* Signals the calling process's descendants, and never any other process. The caller is a subreaper, and
 * its first thread is the one that starts and reaps its children. Needs only the C library. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Whether to pass over this child of the caller, with all that is below it. */
typedef bool (*TreeSpare)(pid_t child, void *context);

/* Sends `signal` to every descendant, parents first, and wakes those that are suspended. Members of
 * `group`, unless it is 0, get it in one step that a fork cannot slip past: it must be the id of a child
 * that has not been reaped. Signal 0 only counts. `spare` may be NULL. Returns how many were found, zombies
 * included. One that is forked meanwhile can be missed, so repeat KILL until none is left. */
size_t tree_signal(int signal, pid_t group, TreeSpare spare, void *context);
