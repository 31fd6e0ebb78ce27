#include "keeper/intake.h"

#include "keeper/basics.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

int intake_open(Intake *intake)
{
	if (pipe2(intake->ends, O_CLOEXEC) < 0)
		return -1;
	fcntl(intake->ends[1], F_SETFL, O_NONBLOCK);
	intake->is_open = true;
	return intake->ends[0];
}

void intake_close(Intake *intake)
{
	if (!intake->is_open)
		return;
	close_fd(&intake->ends[0]);
	close_fd(&intake->ends[1]);
	free(intake->waiting);
	*intake = (Intake){ .taken = intake->taken + intake->to - intake->from };
}

static bool make_room(Intake *intake, size_t size)
{
	if (intake->room - intake->to >= size)
		return true;
	size_t left = intake->to - intake->from;
	if (left > 0)
		memmove(intake->waiting, intake->waiting + intake->from, left);
	intake->from = 0;
	intake->to = left;
	/* With as much again to spare, bytes are not moved anew for every frame. */
	size_t room = (left + size) * 2;
	if (room <= intake->room)
		return true;
	char *larger = realloc(intake->waiting, room);
	if (!larger)
		return false;
	intake->waiting = larger;
	intake->room = room;
	return true;
}

bool intake_add(Intake *intake, const char *bytes, size_t size)
{
	if (!intake->is_open || size == 0) {
		intake->taken += size;
		return true;
	}
	if (!make_room(intake, size))
		return false;
	memcpy(intake->waiting + intake->to, bytes, size);
	intake->to += size;
	intake_flush(intake);
	return true;
}

void intake_end(Intake *intake)
{
	intake->has_ended = intake->is_open;
	intake_flush(intake);
}

int intake_blocked_on(const Intake *intake)
{
	return intake->from < intake->to ? intake->ends[1] : -1;
}

void intake_flush(Intake *intake)
{
	size_t left = intake->to - intake->from;
	ssize_t size = left > 0 ? write(intake->ends[1], intake->waiting + intake->from, left) : 0;
	if (size < 0)
		return;
	intake->from += (size_t)size;
	intake->written += (size_t)size;
	intake->taken += (size_t)size;
	if (intake->has_ended && intake->from == intake->to)
		close_fd(&intake->ends[1]);
}

uint64_t intake_read(const Intake *intake)
{
	int unread = 0;
	if (intake->is_open)
		ioctl(intake->ends[0], FIONREAD, &unread);
	return intake->written - (uint64_t)unread;
}
