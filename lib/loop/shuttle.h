/* A shuttle carries work that may block from the loop to a thread of its own, one load at a time, and
 * gathers what comes up meanwhile into the next load. The thread is started for the first load. */
#pragma once

#include "loop/loop.h"

typedef struct Shuttle Shuttle;

/* The three never overlap, so what `load` sets aside for `work` needs no lock. */
typedef struct {
	void (*load)(void *context);   /* on the loop */
	void (*work)(void *context);   /* on the thread */
	void (*unload)(void *context); /* on the loop */
	int64_t interval_us;           /* from one load to the next, at least */
} ShuttleRoute;

Shuttle *shuttle_new(Loop *loop, const ShuttleRoute *route, void *context, GError **error);

/* Asks for a load once the interval has passed. */
void shuttle_request(Shuttle *shuttle);
/* Asks for a load without waiting for the interval. Neither request calls the route itself. */
void shuttle_hurry(Shuttle *shuttle);

/* Waits for the load under way, if any, and unloads it. Forgets the requests. */
void shuttle_wait(Shuttle *shuttle);
/* The same, but first makes the thread's blocking calls fail with EINTR until it is back. */
void shuttle_recall(Shuttle *shuttle);

/* Does a load on the calling thread, for when nothing else needs the loop. */
void shuttle_run_now(Shuttle *shuttle);

/* The shuttle must not be under way. Accepts NULL. */
void shuttle_free(Shuttle *shuttle);
