/* Delivers parcels in order, on a thread of its own, so that a slow reader never holds up the loop. After a
 * failure it delivers nothing more. Loop thread only. */
#pragma once

#include "display/pane.h"
#include "loop/loop.h"
#include "output/archive.h"
#include "output/parcel.h"

typedef struct Sink Sink;

typedef struct {
	/* Once for each parcel that has a task. It may come from within sink_send. */
	void (*done)(void *context, Task *task, bool delivered);
	/* At most once, before the `done` of what it lost. `closed` means that the reader has gone. */
	void (*failed)(void *context, const GError *error, bool closed);
} SinkEvents;

/* Borrows the archive, which may be NULL. */
Sink *sink_new(Loop *loop, int fd, Archive *archive, const SinkEvents *events, void *context, GError **error);
/* It must be idle. Accepts NULL. */
void sink_free(Sink *sink);

/* Takes the parcel. */
void sink_send(Sink *sink, Parcel *parcel);
/* Sends what waits without gathering more. */
void sink_hurry(Sink *sink);

/* Before anything is sent: borrows the pane, on whose terminal the sink writes, or else into a pipeline. */
void sink_mind(Sink *sink, Pane *pane, bool feeds_pipeline);
/* Takes a frame for pane_show, which from now on stands below all that is sent. It is no backlog. */
void sink_show(Sink *sink, char *frame);

typedef struct {
	int64_t all;   /* roughly, the bytes that wait; 0 when it is idle */
	int64_t lines; /* those among them that are passed on as they come */
} SinkBacklog;

SinkBacklog sink_backlog(const Sink *sink);

/* Whether it has been writing ever since the last call, and its reader has taken nothing. */
bool sink_is_stuck(Sink *sink);
/* Gives up all that waits, and whatever is sent later. */
void sink_abandon(Sink *sink);
bool sink_is_abandoned(const Sink *sink);
