/* When requests may set out: evenly under --rate, not while their origin has asked for a pause, and not while
 * a thousand others are still connecting, as the handshakes would slow each other into timeouts. Loop thread
 * only. */
#pragma once

#include "loop/loop.h"

typedef struct Pace Pace;

/* Lives inside its owner, who fills the first field and leaves the rest 0. */
typedef struct {
	void *owner;
	GQueue *queue;
	GList link;
	int64_t went_at;
} Ticket;

typedef struct {
	/* Asked only while some origin is paused. The caller frees the result, which may be NULL. */
	char *(*origin)(void *owner);
	void (*go)(void *owner);
} PaceEvents;

/* An interval of 0 is off. */
Pace *pace_new(Loop *loop, int64_t interval_ns, const PaceEvents *events);
/* Every ticket must have left. */
void pace_free(Pace *pace);

/* `go` comes once, perhaps from within this call. */
void pace_enter(Pace *pace, Ticket *ticket);
/* For when its request has connected or ended, or is to wait no longer. Does nothing the second time. */
void pace_leave(Pace *pace, Ticket *ticket);

/* Never shortens a pause. */
void pace_pause(Pace *pace, const char *origin, int64_t ms);
