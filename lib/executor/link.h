/* A thread's way to its keeper, which is on main's machine (local.h) or on a node (remote.h). It has one
 * process at a time, from `start` to `finish`. Loop thread only. */
#pragma once

#include "keeper/frame.h"
#include "work/work.h"

typedef struct {
	Command command;
	char *input;        /* a path, or NULL for /dev/null; the executor frees it */
	bool hides_program; /* its name is not to be shown */
	/* Main feeds `input`. On a node, a task that exits before it has read all of it has failed. */
	bool must_read_input;
	/* Set beforehand, on a node only: the path at which the task will find a copy of `input`. */
	const char *copy_of_input;
} Launch;

/* All but `bytes` may use the link in any way, short of freeing it. */
typedef struct {
	void (*bytes)(void *context, int fd, const char *bytes, size_t size);
	/* After bytes from a worker that nobody asked for with `attend` or `drain`. */
	void (*read)(void *context);
	void (*exit)(void *context, const FrameExit *exit);
	/* The keeper has gone without a word. With `is_swept`, nothing of its process is left for certain. */
	void (*lost)(void *context, const char *how, bool is_swept);

	/* The rest come only from a node. The keeper that was summoned is there. */
	void (*arrived)(void *context);
	/* It will not come, or has left and started nothing. Unless that `is_final`, a later one may. */
	void (*refused)(void *context, const GError *error, bool is_final);
	/* It has gone in good order. A process that has had no `exit` was not started. */
	void (*left)(void *context);
} LinkEvents;

typedef struct Link Link;

typedef struct {
	/* Whether a process can be started now. If not, a keeper is sent for, and the answer comes from the
	 * loop. */
	bool (*summon)(Link *link);
	/* Returns NULL, or else why it failed, for the caller to free, with errno set. */
	char *(*start)(Link *link, const Launch *launch);
	void (*stop)(Link *link, bool at_once);
	/* Forgets the process. With `park`, what it left running is held apart from later ones. */
	void (*finish)(Link *link, bool park);
	/* While paused, output is left unread, unless the process is being stopped. */
	void (*pause)(Link *link, bool paused);
	/* Whether a task is in hand. What a worker writes while none is waits for the next. */
	void (*attend)(Link *link, bool attended);

	/* To a worker's standard input. */
	void (*write)(Link *link, const char *bytes, size_t size);
	void (*end_input)(Link *link);
	/* After the exit: how much of the input that the link carried was not read. */
	size_t (*unread)(const Link *link);
	/* Passes on all that a worker has written to descriptors 1 to `last_fd`. */
	void (*drain)(Link *link, int last_fd);
	/* Whether a process holds a worker's output open, beyond what `exit` said. */
	bool (*is_held)(const Link *link);

	/* What the launcher has had to say since the keeper was summoned, or came. NULL if nothing. */
	const char *(*remark)(const Link *link);
	/* Gives up the keeper, which must have no process but a survivor. */
	void (*dismiss)(Link *link);
	void (*free)(Link *link);
} LinkKind;

struct Link {
	const LinkKind *kind;
	/* Both NULL but on a node, and interned. */
	const char *node;
	const char *copy_of_input;
};
