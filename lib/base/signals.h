/* Signals: their masks, and the exit status that they lead to. */
#pragma once

#include <signal.h>

enum {
	EXIT_BY_SIGNAL = 128,
};

/* As a shell counts it: for a process that was killed, EXIT_BY_SIGNAL more than the signal. */
int code_of_exit(int wait_status);

/* Blocks or unblocks one signal in the calling thread, as `how` says, and returns the mask as it was. A
 * signal handler may call it. */
sigset_t signals_mask_one(int how, int signal);
