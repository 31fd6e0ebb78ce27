#include "pipe/hopper.h"

#include "base/fd.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
	/* Memory is taken only as far as the longest row reaches. */
	MOST_HELD = LIMIT_ROW_BYTES + 1,
	INPUT_PIPE_BYTES = 1 << 20,
};

/* Some file systems cannot, and the small files of /proc and /sys have no true size. */
static bool can_splice(int fd)
{
	struct stat status;
	int ends[2];
	if (fstat(fd, &status) < 0 || !S_ISREG(status.st_mode) || status.st_size < READ_BYTES ||
	    lseek(fd, 0, SEEK_CUR) > status.st_size || pipe2(ends, O_CLOEXEC) < 0)
		return false;
	bool works = splice(fd, &(loff_t){ 0 }, ends[1], NULL, 1, 0) == 1;
	close(ends[0]);
	close(ends[1]);
	return works;
}

bool hopper_open(Hopper *hopper, const char *path, const char *origin, GError **error)
{
	int fd = path ? open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK)
		      : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
	*hopper = (Hopper){ .origin = origin, .fd = fd, .held = span_of("") };
	if (fd < 0)
		return error_set_errno(error, ERROR_INPUT, "cannot open %s", origin);
	hopper->buffer = g_malloc(MOST_HELD);
	hopper->is_file = can_splice(fd);
	if (hopper->is_file) {
		hopper->position = lseek(fd, 0, SEEK_CUR);
		posix_fadvise(fd, 0, 0, POSIX_FADV_SEQUENTIAL);
	} else {
		fcntl(fd, F_SETPIPE_SZ, INPUT_PIPE_BYTES);
	}
	return true;
}

void hopper_close(Hopper *hopper)
{
	fd_close(&hopper->fd);
	g_clear_pointer(&hopper->buffer, g_free);
}

bool hopper_is_full(const Hopper *hopper)
{
	return hopper->held.length == MOST_HELD;
}

static bool has_shrunk(const Hopper *hopper)
{
	struct stat status;
	return hopper->is_file && (fstat(hopper->fd, &status) < 0 || status.st_size < hopper->position);
}

bool hopper_read(Hopper *hopper, size_t most, GError **error)
{
	Span *held = &hopper->held;
	if (held->text != hopper->buffer)
		held->text = memmove(hopper->buffer, held->text, held->length);
	ssize_t size = read(hopper->fd, hopper->buffer + held->length, MIN(most, MOST_HELD - held->length));
	if (size < 0)
		return errno == EAGAIN || errno == EINTR ||
		       error_set_errno(error, ERROR_INPUT, "cannot read %s", hopper->origin);
	held->length += (size_t)size;
	hopper->position += size;
	hopper->ended = size == 0;
	return !hopper->ended || !has_shrunk(hopper) ||
	       error_set(error, ERROR_INPUT, "%s was cut short while it was being read", hopper->origin);
}
