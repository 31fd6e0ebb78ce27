/* On a node, the process that Slurm started stays above the keeper and does for it what main does on its own
 * machine: if the keeper dies, it sweeps up the task. Needs only the C library. */
#pragma once

#include "keeper/keeper.h"

#include <stdbool.h>
#include <sys/types.h>

typedef struct {
	pid_t group;    /* the anchor's, which parked keepers join, and no task ever does */
	pid_t *at_work; /* the keeper that is not parked, in memory that all share */
} Anchor;

/* Returns only in a new process, the keeper, unless it fails, with errno set. The caller becomes the anchor,
 * and exits once the last keeper has, and nothing of its task is left. Expects every signal blocked. */
bool anchor_drop(Anchor *anchor, const KeeperSetup *setup);

/* As fork, for a keeper that is about to be parked. The new one is the anchor's child, and a subreaper. */
pid_t anchor_fork_successor(const Anchor *anchor);
