/* Preloaded, it fails the first fsync of a folder called "lost", or of a file of LOST_SIZE bytes. As with the
 * kernel, a second one succeeds. */
#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
	LOST_SIZE = 5,
};

static bool is_lost(int fd)
{
	struct stat own;
	struct stat lost;
	if (fstat(fd, &own) < 0)
		return false;
	return S_ISREG(own.st_mode) ? own.st_size == LOST_SIZE
				    : stat("lost", &lost) == 0 && lost.st_ino == own.st_ino;
}

int fsync(int fd)
{
	static atomic_flag has_failed = ATOMIC_FLAG_INIT;
	if (!is_lost(fd) || atomic_flag_test_and_set(&has_failed))
		return 0;
	errno = EIO;
	return -1;
}
