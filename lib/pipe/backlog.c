#include "pipe/backlog.h"

#include "base/fd.h"

#include <fcntl.h>

typedef struct {
	int64_t start;
	int64_t next; /* the first byte that still waits */
	int64_t end;
} Part;

static bool ensure_made(Shelf *shelf)
{
	if (shelf->fd < 0)
		shelf->fd = fd_open_unnamed(shelf->path);
	return shelf->fd >= 0;
}

bool backlog_add(Backlog *backlog, Shelf *shelf, Span bytes, GError **error)
{
	if (!ensure_made(shelf) || !fd_write_at(shelf->fd, bytes.text, bytes.length, shelf->end))
		return error_set_errno(error, ERROR_SYSTEM, "cannot hold a thread's rows in %s", shelf->path);
	Part *last = g_queue_peek_tail(&backlog->parts);
	if (!last || last->end != shelf->end) {
		last = g_new(Part, 1);
		last->start = last->next = shelf->end;
		g_queue_push_tail(&backlog->parts, last);
		shelf->parts++;
	}
	last->end = shelf->end += (int64_t)bytes.length;
	return true;
}

bool backlog_peek(const Backlog *backlog, const Shelf *shelf, char *bytes, size_t *size, GError **error)
{
	const Part *first = backlog->parts.head->data;
	*size = MIN(*size, (size_t)(first->end - first->next));
	return fd_read_at(shelf->fd, bytes, *size, first->next) ||
	       error_set_errno(error, ERROR_SYSTEM, "cannot read a thread's rows from %s", shelf->path);
}

static void drop_part(Backlog *backlog, Shelf *shelf)
{
	g_autofree Part *part = g_queue_pop_head(&backlog->parts);
	if (--shelf->parts == 0)
		shelf->end = 0;
	else
		fallocate(shelf->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, part->start,
			  part->end - part->start);
}

void backlog_drop(Backlog *backlog, Shelf *shelf, size_t size)
{
	Part *first = backlog->parts.head->data;
	first->next += (int64_t)size;
	if (first->next == first->end)
		drop_part(backlog, shelf);
}

void backlog_clear(Backlog *backlog, Shelf *shelf)
{
	while (!backlog_is_empty(backlog))
		drop_part(backlog, shelf);
}
