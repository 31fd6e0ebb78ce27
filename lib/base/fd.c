#include "base/fd.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

static bool waited(int fd, short events)
{
	return errno == EAGAIN && poll(&(struct pollfd){ .fd = fd, .events = events }, 1, -1) > 0;
}

ssize_t fd_write_some(int fd, const void *bytes, size_t size)
{
	ssize_t written;
	do
		written = write(fd, bytes, size);
	while (written < 0 && waited(fd, POLLOUT));
	return written;
}

ssize_t fd_read_some(int fd, void *bytes, size_t size)
{
	ssize_t got;
	do
		got = read(fd, bytes, size);
	while (got < 0 && waited(fd, POLLIN));
	return got;
}

bool fd_write_at(int fd, const void *bytes, size_t size, int64_t offset)
{
	for (size_t done = 0; done < size;) {
		ssize_t written = pwrite(fd, (const char *)bytes + done, size - done, offset + (int64_t)done);
		if (written < 0)
			return false;
		done += (size_t)written;
	}
	return true;
}

bool fd_read_at(int fd, void *bytes, size_t size, int64_t offset)
{
	for (size_t done = 0; done < size;) {
		ssize_t got = pread(fd, (char *)bytes + done, size - done, offset + (int64_t)done);
		if (got == 0)
			errno = ENODATA;
		if (got <= 0)
			return false;
		done += (size_t)got;
	}
	return true;
}

void fd_close(int *fd)
{
	int cause = errno;
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
	errno = cause;
}
