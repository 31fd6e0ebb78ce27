/* Preloaded, it makes the disk under standard output fail at every sync. */
#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

int fdatasync(int fildes)
{
	errno = EIO;
	return fildes == STDOUT_FILENO ? -1 : (int)syscall(SYS_fdatasync, fildes);
}
