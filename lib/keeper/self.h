/* The state of the keeper's own process, from its start to its retirement. Needs only the C library. */
#pragma once

#include "keeper/tree.h"

#include <signal.h>

/* Makes it a subreaper with no terminal, and with the tasks' limit on descriptors. Fails with errno set. */
bool self_prepare(uint64_t descriptor_limit);
/* The signals that a keeper answers: CHLD, and those that ask it to end. */
void self_fill_signals(sigset_t *signals);

/* Lets go of the channel and the lock, and stays above its descendants until they or its parent have ended.
 * If it exited they would fall to the parent, which sweeps up after keepers that die. */
_Noreturn void self_park(void);
/* Holds the lock until the TreeProcesses in these bytes have ended. */
_Noreturn void self_outlast(const char *processes, size_t size);
/* For one that may outlive main, whose caller may be waiting for the end of standard error. */
void self_fall_silent(void);
