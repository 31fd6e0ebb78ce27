/* Bytes on their way to a non-blocking descriptor. All zero to begin with. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
	GString *waiting;
	size_t sent;
	size_t dropped;
} Outbox;

/* Writes what `fd` takes now, and keeps the rest. What is sent to a reader that has gone is dropped. Both
 * return whether something is left, to be flushed when `fd` is writable. */
bool outbox_send(Outbox *outbox, int fd, const char *bytes, size_t size);
bool outbox_flush(Outbox *outbox, int fd);

void outbox_clear(Outbox *outbox);
