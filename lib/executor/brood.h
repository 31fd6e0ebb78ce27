/* Main's children. Main is a subreaper, so when a keeper dies its task's processes fall to main, and are
 * swept up here. Children that main inherited from its caller are left alone. Loop thread only. */
#pragma once

#include "keeper/frame.h"
#include "loop/loop.h"

#include <sys/types.h>

typedef struct Brood Brood;

typedef struct {
	int stop_signal;
	int64_t grace_ms;
	uint64_t descriptor_limit; /* for the tasks */
	int lock_fd;               /* for every keeper to hold; borrowed */
} BroodSetup;

/* Called once a keeper that was not let go has died, and nothing of its task is left but what KILL does
 * not end. `survivor` is as in FrameExit, and the lock is held for as long as that lives. */
typedef void (*KeeperLost)(void *context, int wait_status, pid_t survivor);

/* Expects SIGCHLD blocked, and every descriptor below KEEPER_GIVEN_FD + TASK_FDS in use. */
Brood *brood_new(Loop *loop, const BroodSetup *setup, GError **error);
/* Ends the keepers that were let go, and waits for them. No other may be left but disowned ones. Accepts
 * NULL. */
void brood_free(Brood *brood);

/* What a keeper is started with, and passes on to its task. Either may be NULL. */
typedef struct {
	const int *given;   /* TASK_FDS descriptors */
	char **environment; /* in place of the work's */
} Dowry;

/* Starts a keeper that talks on `channel`. Returns its pid, or -1 with errno set. */
pid_t brood_spawn(Brood *brood, int channel, Dowry dowry, KeeperLost lost, void *context);
/* The keeper has no task and will exit, or it is parked. Either way `lost` will not be called. */
void brood_let_go(Brood *brood, pid_t keeper);
/* The same for one that stays with a survivor, and so may have to outlive main. */
void brood_disown(Brood *brood, pid_t keeper);
/* Continues the keeper, in case it was suspended. */
void brood_wake(const Brood *brood, pid_t keeper);
/* Cuts short the grace of what is being swept up. */
void brood_hurry(Brood *brood);

/* Where the keeper's executable is expected. */
const char *brood_program(const Brood *brood);
