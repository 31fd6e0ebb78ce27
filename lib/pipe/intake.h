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
	bool is_mapped; /* it is a file whose pages are looked at in place, and can be spliced */
	bool ended;
	Span held;
	int64_t position; /* in such a file, of the end of what is held */
	char *buffer;
	size_t mapped_bytes;
} Intake;

/* `path` is NULL for standard input. It does not wait for a FIFO's writer. Close it even after a failure. */
bool intake_open(Intake *intake, const char *path, const char *origin, GError **error);
void intake_close(Intake *intake);

/* Whether it holds more than the longest row, and can read no more. */
bool intake_is_full(const Intake *intake);
/* Reads once, which may block unless the descriptor is ready, and moves what is held. */
bool intake_read(Intake *intake, GError **error);

/* Calls `work`, which alone may look at what is held. If a mapped page is lost, as when the file shrinks, the
 * work is abandoned on the spot, with an error. */
bool intake_guard(const Intake *intake, bool (*work)(void *context), void *context, GError **error);
