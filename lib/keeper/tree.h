/* Signals the calling process's descendants, and never any other process. The caller is a subreaper, and
 * its first thread is the one that starts and reaps its children. Needs only the C library. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* A pid can be used again, but not together with the same start time. */
typedef struct {
	pid_t pid;
	pid_t parent;
	pid_t group;
	bool is_zombie;
	uint64_t born;
} TreeProcess;

/* Why /proc cannot show the caller's descendants, or NULL. Nothing else here may be used unless it can. */
const char *tree_obstacle(void);

/* Whether to pass over this child of the caller, with all that is below it. */
typedef bool (*TreeSpare)(pid_t child, void *context);

/* Sends `signal` to every descendant, parents first, and wakes those that are suspended. Members of
 * `group`, unless it is 0, get it in one step that a fork cannot slip past: it must be the id of a child
 * that has not been reaped. Signal 0 only counts. `spare` may be NULL. Returns how many were found, zombies
 * included. One that is forked meanwhile can be missed, so repeat KILL until none is left. */
size_t tree_signal(int signal, pid_t group, TreeSpare spare, void *context);

/* The same descendants, parents first, for the caller to free. */
TreeProcess *tree_list(TreeSpare spare, void *context, size_t *count);
/* The pid of one of them, alive if there is such a one, or -1. */
pid_t tree_survivor(TreeSpare spare, void *context);
/* Of any process that was once listed. */
bool tree_is_alive(const TreeProcess *process);

/* The pace at which KILL is repeated. It counts pauses, not the clock, which also runs while the caller is
 * suspended. All zero to begin with. */
typedef struct {
	int64_t paused_ms;
} Siege;

/* How long to pause after one more KILL. */
int siege_pause_ms(Siege *siege);
/* Whether what is still left must be taken for something that KILL does not end. */
bool siege_has_failed(const Siege *siege);
