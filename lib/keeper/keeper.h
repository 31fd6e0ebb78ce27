/* The keeper: a subreaper that runs one thread's tasks, one at a time, so that whatever a task starts stays
 * below it and can be stopped. Main decides everything. Needs only the C library. */
#pragma once

#include <stdint.h>

typedef struct {
	int stop_signal;
	int64_t grace_ms;
	uint64_t descriptor_limit; /* the caller's, from before main raised its own */

	/* Only on a node. */
	int64_t lease_ms;
	const char *folder;
} KeeperSetup;

/* Serves main until the channel closes and no descendant is left. Unless it is on a node, expects every
 * signal blocked and at its default. Returns the exit status. */
int keeper_serve(const KeeperSetup *setup);
