/* The input of `pipe`, and what has been read of it but not yet dealt. One thread at a time. */
#pragma once

#include "pipe/row.h"

enum {
	READ_BYTES = 128 * 1024,
};

/* Only `held` is the caller's to change, by taking from its start. */
typedef struct {
	const char *origin;
	int fd;
	bool is_file; /* and can be spliced */
	bool ended;
	Span held;
	int64_t position; /* in such a file, of the end of what is held */
	char *buffer;
} Hopper;

/* `path` is NULL for standard input. It does not wait for a FIFO's writer. Close it even after a failure. */
bool hopper_open(Hopper *hopper, const char *path, const char *origin, GError **error);
void hopper_close(Hopper *hopper);

/* Whether it holds more than the longest row, and can read no more. */
bool hopper_is_full(const Hopper *hopper);
/* Reads once, which may block unless the descriptor is ready, and moves what is held. */
bool hopper_read(Hopper *hopper, size_t most, GError **error);
