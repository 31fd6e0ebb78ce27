/* When requests may set out: evenly under --rate, and not while their origin has asked for a pause. Loop
 * thread only. */
#pragma once

#include "loop/loop.h"

typedef struct Pace Pace;

/* Lives inside its owner, who fills the first field and leaves the rest 0. */
typedef struct {
	void *owner;
	GQueue *queue;
	GList link;
} Ticket;

typedef struct {
	/* Asked only while some origin is paused. The caller frees the result, which may be NULL. */
	char *(*origin)(void *owner);
	void (*go)(void *owner);
} PaceEvents;

/* An interval of 0 is off. */
Pace *pace_new(Loop *loop, int64_t interval_ns, const PaceEvents *events);
/* No ticket may be waiting. */
void pace_free(Pace *pace);

/* `go` comes once, perhaps from within this call. */
void pace_enter(Pace *pace, Ticket *ticket);
/* Takes it back, if it is still waiting. */
void pace_leave(Ticket *ticket);

/* Never shortens a pause. */
void pace_pause(Pace *pace, const char *origin, int64_t ms);
