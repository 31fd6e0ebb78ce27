#include "base/fd.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
	READ_SIZE = 64 * 1024,
};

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

GBytes *fd_read_file(const char *path, size_t most)
{
	AUTO_FD int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	struct stat status;
	if (fd < 0 || fstat(fd, &status) < 0)
		return NULL;
	g_autoptr(GByteArray) all = g_byte_array_sized_new(1);
	guint8 bytes[READ_SIZE];
	for (uint64_t known = (uint64_t)status.st_size; known <= most;) {
		ssize_t size = fd_read_some(fd, bytes, sizeof bytes);
		if (size <= 0)
			return size < 0 ? NULL : g_byte_array_free_to_bytes(g_steal_pointer(&all));
		/* One byte too many would double the buffer. */
		known = all->len + (uint64_t)size;
		if (known <= most)
			g_byte_array_append(all, bytes, (guint)size);
	}
	errno = EFBIG;
	return NULL;
}

bool fd_sync_folder(const char *path)
{
	AUTO_FD int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	return folder < 0 || fsync(folder) == 0 || errno == EINVAL;
}

int fd_open_unnamed(const char *path)
{
	int fd = open(path, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
	if (fd >= 0 && unlink(path) < 0)
		fd_close(&fd);
	return fd;
}

uint64_t fd_raise_limit(void)
{
	struct rlimit descriptors;
	getrlimit(RLIMIT_NOFILE, &descriptors);
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ descriptors.rlim_max, descriptors.rlim_max });
	return descriptors.rlim_cur;
}

void fd_close(int *fd)
{
	int cause = errno;
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
	errno = cause;
}

void fd_close_all_on_exec(void)
{
#ifdef SYS_close_range
	const unsigned on_exec = 4;
	if (syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, on_exec) == 0)
		return;
#endif
	g_autoptr(GArray) fds = fd_list();
	for (guint i = 0; i < fds->len; i++)
		fcntl(g_array_index(fds, int, i), F_SETFD, FD_CLOEXEC);
}

GArray *fd_list(void)
{
	GArray *fds = g_array_new(false, false, sizeof(int));
	DIR *open_ones = opendir("/proc/self/fd");
	for (const struct dirent *entry; open_ones && (entry = readdir(open_ones));) {
		int fd = (int)strtol(entry->d_name, NULL, 10);
		if (fd > STDERR_FILENO && fd != dirfd(open_ones))
			g_array_append_val(fds, fd);
	}
	if (open_ones)
		closedir(open_ones);
	return fds;
}
