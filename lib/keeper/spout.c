#include "keeper/spout.h"

#include "keeper/basics.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

int spout_open(Spout *spout)
{
	if (pipe2(spout->ends, O_CLOEXEC) < 0)
		return -1;
	fcntl(spout->ends[1], F_SETFL, O_NONBLOCK);
	spout->is_open = true;
	return spout->ends[0];
}

void spout_close(Spout *spout)
{
	if (!spout->is_open)
		return;
	close_fd(&spout->ends[0]);
	close_fd(&spout->ends[1]);
	free(spout->waiting);
	*spout = (Spout){ .taken = spout->taken + spout->to - spout->from };
}

static bool make_room(Spout *spout, size_t size)
{
	if (spout->room - spout->to >= size)
		return true;
	size_t left = spout->to - spout->from;
	if (left > 0)
		memmove(spout->waiting, spout->waiting + spout->from, left);
	spout->from = 0;
	spout->to = left;
	/* With as much again to spare, bytes are not moved anew for every frame. */
	size_t room = (left + size) * 2;
	if (room <= spout->room)
		return true;
	char *larger = realloc(spout->waiting, room);
	if (!larger)
		return false;
	spout->waiting = larger;
	spout->room = room;
	return true;
}

bool spout_add(Spout *spout, const char *bytes, size_t size)
{
	if (!spout->is_open || size == 0) {
		spout->taken += size;
		return true;
	}
	if (!make_room(spout, size))
		return false;
	memcpy(spout->waiting + spout->to, bytes, size);
	spout->to += size;
	spout_flush(spout);
	return true;
}

void spout_end(Spout *spout)
{
	spout->has_ended = spout->is_open;
	spout_flush(spout);
}

int spout_blocked_on(const Spout *spout)
{
	return spout->from < spout->to ? spout->ends[1] : -1;
}

void spout_flush(Spout *spout)
{
	size_t left = spout->to - spout->from;
	ssize_t size = left > 0 ? write(spout->ends[1], spout->waiting + spout->from, left) : 0;
	if (size < 0)
		return;
	spout->from += (size_t)size;
	spout->written += (size_t)size;
	spout->taken += (size_t)size;
	if (spout->has_ended && spout->from == spout->to)
		close_fd(&spout->ends[1]);
}

uint64_t spout_read(const Spout *spout)
{
	int unread = 0;
	if (spout->is_open)
		ioctl(spout->ends[0], FIONREAD, &unread);
	return spout->written - (uint64_t)unread;
}
