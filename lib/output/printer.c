#include "output/printer.h"

#include "base/fd.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum {
	BUFFER_SIZE = 64 * 1024,
};

typedef struct {
	Printer *printer;
	const char *tag;
	size_t tag_length;
	bool in_dropped_line;
	bool in_line;
} Job;

void printer_init(Printer *printer, int fd)
{
	*printer = (Printer){ .fd = fd, .buffer = g_malloc(BUFFER_SIZE) };
}

void printer_clear(Printer *printer)
{
	g_free(printer->buffer);
}

/* Fails with EINTR when the thread is recalled. */
static ssize_t write_some(Printer *printer, const char *bytes, size_t size)
{
	Pane *pane = printer->pane;
	errno = EINTR;
	if (printer->called_off || (pane && !(printer->feeds_pipeline ? pane_cede(pane) : pane_clear(pane))))
		return -1;
	ssize_t written = fd_write_some(printer->fd, bytes, MIN(size, BUFFER_SIZE));
	if (written > 0 && pane && !printer->feeds_pipeline)
		pane_follow(pane, bytes, (size_t)written);
	return written;
}

static bool write_out(Printer *printer, const char *bytes, size_t size, GError **error)
{
	for (size_t done = 0; done < size;) {
		ssize_t written = write_some(printer, bytes + done, size - done);
		if (written < 0 && (errno != EINTR || printer->called_off)) {
			printer->cause = errno;
			return error_set_errno(error, ERROR_SYSTEM, "cannot write to standard %s",
					       printer->fd == STDOUT_FILENO ? "output" : "error");
		}
		done += (size_t)MAX(written, 0);
		printer->written += (size_t)MAX(written, 0);
	}
	return true;
}

bool printer_flush(Printer *printer, GError **error)
{
	bool written = write_out(printer, printer->buffer, printer->buffered, error);
	printer->buffered = 0;
	return written;
}

static inline bool put(Printer *printer, const char *bytes, size_t size, GError **error)
{
	if (printer->buffered + size > BUFFER_SIZE && !printer_flush(printer, error))
		return false;
	if (size >= BUFFER_SIZE)
		return write_out(printer, bytes, size, error);
	memcpy(printer->buffer + printer->buffered, bytes, size);
	printer->buffered += size;
	return true;
}

static bool print_piece(void *context, const char *bytes, size_t size, GError **error)
{
	Job *job = context;
	while (size > 0) {
		const char *line_end = job->tag || job->in_dropped_line ? memchr(bytes, '\n', size) : NULL;
		size_t length = line_end ? (size_t)(line_end - bytes) + 1 : size;
		if (job->in_dropped_line) {
			job->in_dropped_line = !line_end;
		} else {
			if (job->tag && !job->in_line && !put(job->printer, job->tag, job->tag_length, error))
				return false;
			if (!put(job->printer, bytes, length, error))
				return false;
			job->in_line = bytes[length - 1] != '\n';
		}
		bytes += length;
		size -= length;
	}
	return true;
}

bool printer_print(Printer *printer, const Parcel *parcel, GError **error)
{
	Job job = { .printer = printer,
		    .tag = parcel->tag,
		    .tag_length = parcel->tag ? strlen(parcel->tag) : 0,
		    .in_dropped_line = parcel->has_header && printer->has_header };
	printer->has_header |= parcel->has_header && spool_size(parcel->spool) > 0;
	return parcel_read(parcel, print_piece, &job, error) &&
	       (!job.in_line || !parcel->whole_lines || put(printer, "\n", 1, error));
}

uint64_t printer_end(const Printer *printer)
{
	return printer->written + printer->buffered;
}
