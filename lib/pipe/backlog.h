/* What chutes must keep and have no room for, in one unnamed file that they share. One thread at a time. */
#pragma once

#include "base/error.h"
#include "dimension/span.h"

#include <stdint.h>

/* Starts as { .path = PATH, .fd = -1 }. The file is made at its first use, and its owner closes it. */
typedef struct {
	char *path;
	int fd;
	int64_t end;
	size_t parts; /* of all backlogs */
} Shelf;

/* Bytes that wait their turn. Empty when zeroed. */
typedef struct {
	GQueue parts;
} Backlog;

static inline bool backlog_is_empty(const Backlog *backlog)
{
	return backlog->parts.length == 0;
}

bool backlog_add(Backlog *backlog, Shelf *shelf, Span bytes, GError **error);
/* Copies some of the oldest bytes, of which there must be one: *size at most, and then their number. */
bool backlog_peek(const Backlog *backlog, const Shelf *shelf, char *bytes, size_t *size, GError **error);
/* Forgets so many of the bytes that were just copied. */
void backlog_drop(Backlog *backlog, Shelf *shelf, size_t size);
void backlog_clear(Backlog *backlog, Shelf *shelf);
