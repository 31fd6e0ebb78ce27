/* Signal masks. */
#pragma once

#include <signal.h>

/* Blocks or unblocks one signal in the calling thread, as `how` says, and returns the mask as it was. A
 * signal handler may call it. */
sigset_t signals_mask_one(int how, int signal);
