#include "pipe/intake.h"

#include "base/fd.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
	/* Memory is taken only as far as the longest row reaches. */
	BUFFER_BYTES = LIMIT_ROW_BYTES + 1,
	INPUT_PIPE_BYTES = 1 << 20,
};

/* Some file systems cannot, and the small files of /proc and /sys change from one reading to the next. */
static bool can_splice(int fd)
{
	struct stat status;
	int ends[2];
	if (fstat(fd, &status) < 0 || !S_ISREG(status.st_mode) || status.st_size < READ_BYTES ||
	    pipe2(ends, O_CLOEXEC) < 0)
		return false;
	bool works = splice(fd, &(loff_t){ 0 }, ends[1], NULL, 1, 0) == 1;
	close(ends[0]);
	close(ends[1]);
	return works;
}

bool intake_open(Intake *intake, const char *path, const char *origin, GError **error)
{
	int fd = path ? open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK)
		      : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
	*intake = (Intake){ .origin = origin, .fd = fd };
	if (fd < 0)
		return error_set_errno(error, ERROR_INPUT, "cannot open %s", origin);
	intake->held.text = intake->buffer = g_malloc(BUFFER_BYTES);
	intake->can_splice = can_splice(fd);
	intake->position = intake->can_splice ? lseek(fd, 0, SEEK_CUR) : 0;
	/* Both are hints, each for its own kind of input. */
	fcntl(fd, F_SETPIPE_SZ, INPUT_PIPE_BYTES);
	posix_fadvise(fd, 0, 0, POSIX_FADV_SEQUENTIAL);
	return true;
}

void intake_close(Intake *intake)
{
	fd_close(&intake->fd);
	g_clear_pointer(&intake->buffer, g_free);
}

bool intake_is_full(const Intake *intake)
{
	return intake->held.length == BUFFER_BYTES;
}

bool intake_read(Intake *intake, GError **error)
{
	Span *held = &intake->held;
	if (held->text != intake->buffer)
		held->text = memmove(intake->buffer, held->text, held->length);
	ssize_t size =
		read(intake->fd, intake->buffer + held->length, MIN(READ_BYTES, BUFFER_BYTES - held->length));
	if (size < 0)
		return errno == EAGAIN || errno == EINTR ||
		       error_set_errno(error, ERROR_INPUT, "cannot read %s", intake->origin);
	held->length += (size_t)size;
	intake->position += size;
	intake->ended = size == 0;
	return true;
}
