#include "keeper/channel.h"

#include "keeper/basics.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

void channel_receive(Channel *channel)
{
	if (channel->taken > 0) {
		channel->received -= channel->taken;
		memmove(channel->inbox, channel->inbox + channel->taken, channel->received);
		channel->taken = 0;
	}
	if (channel->received == channel->inbox_room) {
		size_t room = channel->inbox_room * 2 + 2048;
		char *larger = realloc(channel->inbox, room);
		if (!larger) {
			channel->closed = true;
			return;
		}
		channel->inbox = larger;
		channel->inbox_room = room;
	}
	ssize_t size = read(STDIN_FILENO, channel->inbox + channel->received,
			    channel->inbox_room - channel->received);
	if (size > 0)
		channel->received += (size_t)size;
	else
		channel->closed = true;
}

char *channel_next(Channel *channel, FrameHeader *header)
{
	size_t left = channel->received - channel->taken;
	if (left < sizeof *header)
		return NULL;
	char *frame = channel->inbox + channel->taken;
	memcpy(header, frame, sizeof *header);
	if (left - sizeof *header < header->size)
		return NULL;
	channel->taken += sizeof *header + header->size;
	return frame + sizeof *header;
}

/* Where the next frame's payload goes, with room for at least `size` bytes. */
static char *reserve(Channel *channel, size_t size)
{
	if (channel->queued + sizeof(FrameHeader) + size > sizeof channel->outbox)
		channel_flush(channel);
	return channel->outbox + channel->queued + sizeof(FrameHeader);
}

static void commit(Channel *channel, FrameType type, size_t size)
{
	FrameHeader header = { .type = type, .size = (uint32_t)size };
	memcpy(channel->outbox + channel->queued, &header, sizeof header);
	channel->queued += sizeof header + size;
	channel->has_news = true;
}

void channel_send(Channel *channel, FrameType type, const void *payload, size_t size)
{
	memcpy(reserve(channel, size), payload, size);
	commit(channel, type, size);
}

ssize_t channel_relay(Channel *channel, FrameType type, int fd)
{
	const size_t most = CHANNEL_OUTBOX / 2;
	ssize_t size = read(fd, reserve(channel, most), most);
	if (size > 0)
		commit(channel, type, (size_t)size);
	return size;
}

static ssize_t write_some(Channel *channel, size_t from)
{
	ssize_t size = write(STDOUT_FILENO, channel->outbox + from, channel->queued - from);
	if (size >= 0 || errno != EAGAIN)
		return size;
	struct pollfd output = { .fd = STDOUT_FILENO, .events = POLLOUT };
	if (poll(&output, 1, ms_until(channel->waits_until_ms)) == 0)
		channel->severed = channel->closed = true;
	return 0;
}

void channel_flush(Channel *channel)
{
	char mask = channel->mask;
	for (size_t i = 0, end = mask ? channel->queued : 0; i < end; i++)
		channel->outbox[i] ^= mask;
	/* A failed write does not close the channel: main's last frame may be one that spares a daemon. */
	ssize_t size = 0;
	for (size_t sent = 0; sent < channel->queued && size >= 0 && !channel->severed; sent += (size_t)size)
		size = write_some(channel, sent);
	channel->queued = 0;
}
