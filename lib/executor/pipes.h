/* The four descriptors of a persistent worker or of srun, led straight to main: through the keeper an element
 * would take twice as long. Loop thread only. */
#pragma once

#include "keeper/frame.h"
#include "loop/loop.h"

typedef struct Pipes Pipes;

/* Neither may free the pipes but `read`, as the last thing that it does. */
typedef struct {
	void (*bytes)(void *context, int fd, const char *bytes, size_t size);
	/* After each read that the loop made, as opposed to a drain. */
	void (*read)(void *context);
} PipesEvents;

/* Fills `theirs` with the worker's ends, which the caller closes. On failure, NULL with errno set. */
Pipes *pipes_new(Loop *loop, int theirs[TASK_FDS], const PipesEvents *events, void *context);
/* Accepts NULL. */
void pipes_free(Pipes *pipes);

void pipes_write(Pipes *pipes, const char *bytes, size_t size);
void pipes_end_input(Pipes *pipes);
/* How much of the input the worker has not read. */
size_t pipes_unread(const Pipes *pipes);

/* What is not listened to waits in its pipe. At first nothing is. */
void pipes_listen(Pipes *pipes, bool output, bool reports);
/* Reads all that is waiting in the pipes from descriptor 1 up to `last_fd`. */
void pipes_drain(Pipes *pipes, int last_fd);
/* Whether any process still holds the output or the errors open, as of the last read. */
bool pipes_are_held(const Pipes *pipes);
