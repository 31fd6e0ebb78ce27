/* The keeper's end of its channel to main: descriptors 0 and 1. */
#pragma once

#include "keeper/frame.h"

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

enum {
	CHANNEL_OUTBOX = 128 * 1024,
};

typedef struct {
	char *inbox;
	size_t inbox_room;
	size_t received;
	size_t taken;
	bool closed; /* main is gone, or has finished with this keeper */
	/* If descriptor 1 does not block: a flush that has to wait past this time severs the channel, and
	 * nothing more is sent. */
	int64_t waits_until_ms;
	bool severed;
	char mask;     /* what is sent is XORed with it */
	bool has_news; /* set by every frame that is queued */
	size_t queued;
	char outbox[CHANNEL_OUTBOX];
} Channel;

/* Reads once from descriptor 0, which blocks unless it is ready. */
void channel_receive(Channel *channel);
/* The next whole frame's payload, valid until channel_receive, or NULL. */
char *channel_next(Channel *channel, FrameHeader *header);

/* Queues a small frame. */
void channel_send(Channel *channel, FrameType type, const void *payload, size_t size);
/* Reads once from `fd` into a queued frame. Returns what read returned. */
ssize_t channel_relay(Channel *channel, FrameType type, int fd);
/* Writes what is queued, waiting for main if it must. If main is gone it is discarded. */
void channel_flush(Channel *channel);
