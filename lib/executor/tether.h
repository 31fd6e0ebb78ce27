/* Main's end of the channel to one keeper on its own machine. Loop thread only. */
#pragma once

#include "executor/brood.h"
#include "executor/pipes.h"
#include "work/work.h"

typedef struct Tether Tether;

/* Each may close the tether. */
typedef struct {
	void (*bytes)(void *context, int fd, const char *bytes, size_t size);
	/* If it names a survivor, the tether must be closed. */
	void (*exit)(void *context, const FrameExit *exit);
	/* The keeper has died, and nothing of its task is left. The tether must be closed. */
	void (*lost)(void *context, int wait_status);
} TetherEvents;

/* Starts a keeper. On failure, NULL with errno set. */
Tether *tether_open(Loop *loop, Brood *brood, const TetherEvents *events, void *context);

/* The same for a task whose descriptors are led straight to main, as `*pipes`. On failure that is NULL too.
 * `environment` is as in Dowry. */
Tether *tether_open_piped(Loop *loop, Brood *brood, char **environment, const TetherEvents *events,
			  const PipesEvents *pipes_events, void *context, Pipes **pipes);

/* `input` is a path, or NULL for /dev/null. For `is_guarded`, see WIRING_GUARDED. */
void tether_start(Tether *tether, const Command *command, const char *input, bool is_guarded);
void tether_set_manner(Tether *tether, FrameManner manner);
/* Sends a frame that has no payload. */
void tether_send(Tether *tether, FrameType type);

/* The keeper must have no task, have been told to park, or have named a survivor. Accepts NULL. */
void tether_close(Tether *tether);
