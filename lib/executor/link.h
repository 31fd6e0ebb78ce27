/* Main's end of the channel to one keeper. Loop thread only. */
#pragma once

#include "executor/brood.h"
#include "work/work.h"

typedef struct Link Link;

/* Each may close the link. */
typedef struct {
	void (*bytes)(void *context, int fd, const char *bytes, size_t size);
	void (*exit)(void *context, const FrameExit *exit);
	/* The keeper has died, and nothing of its task is left. The link must be closed. */
	KeeperLost lost;
} LinkEvents;

/* Starts a keeper, with `given` for its task unless that is NULL. On failure, NULL with errno set. */
Link *link_open(Loop *loop, Brood *brood, const int given[TASK_FDS], const LinkEvents *events, void *context);

/* `input` is a path, or NULL for /dev/null. */
void link_start(Link *link, const Command *command, const char *input);
/* Sends a frame that has no payload. */
void link_send(Link *link, FrameType type);

/* The keeper must have no task, or have been told to park. Accepts NULL. */
void link_close(Link *link);
