#include "executor/outbox.h"

#include <errno.h>
#include <unistd.h>

static size_t write_some(Outbox *outbox, int fd, const char *bytes, size_t size)
{
	ssize_t written = write(fd, bytes, size);
	if (written >= 0)
		return (size_t)written;
	if (errno == EAGAIN)
		return 0;
	outbox->dropped += size;
	return size;
}

bool outbox_send(Outbox *outbox, int fd, const char *bytes, size_t size)
{
	size_t sent = outbox->waiting ? 0 : write_some(outbox, fd, bytes, size);
	if (sent == size)
		return outbox->waiting != NULL;
	if (!outbox->waiting)
		outbox->waiting = g_string_new(NULL);
	g_string_append_len(outbox->waiting, bytes + sent, (gssize)(size - sent));
	return true;
}

bool outbox_flush(Outbox *outbox, int fd)
{
	if (!outbox->waiting)
		return false;
	outbox->sent += write_some(outbox, fd, outbox->waiting->str + outbox->sent,
				   outbox->waiting->len - outbox->sent);
	if (outbox->sent == outbox->waiting->len) {
		outbox_clear(outbox);
	} else if (outbox->sent > outbox->waiting->len / 2) {
		/* A stream may never let it run empty. */
		g_string_erase(outbox->waiting, 0, (gssize)outbox->sent);
		outbox->sent = 0;
	}
	return outbox->waiting != NULL;
}

void outbox_clear(Outbox *outbox)
{
	if (outbox->waiting)
		g_string_free(outbox->waiting, true);
	*outbox = (Outbox){ .dropped = outbox->dropped };
}
