/* The one epoll loop. Its callbacks must not block. Loop thread only. Times are monotonic microseconds. */
#pragma once

#include "base/error.h"

#include <stdint.h>
#include <sys/epoll.h>

#define NEVER INT64_MAX

typedef struct Loop Loop;

/* Lives inside its owner, who fills the first three fields and leaves the rest 0. */
typedef struct {
	int fd;
	void (*ready)(void *context, uint32_t events);
	void *context;
	uint32_t events;
} Watch;

/* Likewise, with the first two fields. Made for a handful: tasks' deadlines are the engine's. */
typedef struct {
	void (*fire)(void *context);
	void *context;
	int64_t at;
	GList link;
} Timer;

Loop *loop_new(GError **error);
/* Accepts NULL. */
void loop_free(Loop *loop);

/* Sets what the watch waits for, level-triggered. With 0 it is never called again, not even for an event
 * that is already due, so do that before closing or freeing it. */
void loop_watch(Loop *loop, Watch *watch, uint32_t events);
/* Stops watching and closes the descriptor, unless that is -1, which it then becomes. */
void loop_close(Loop *loop, Watch *watch);

/* Fires the timer once, at or after `at`. NEVER cancels it. */
void loop_schedule(Loop *loop, Timer *timer, int64_t at);

/* From now on it keeps a vigil before it sleeps. */
void loop_make_eager(Loop *loop);

/* Waits for events, until `until` at the latest, and calls their callbacks, then those of due timers. */
void loop_turn(Loop *loop, int64_t until);
/* When the loop last woke. */
int64_t loop_now(const Loop *loop);
