#include "store/locks.h"

#include "base/fd.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
	KIND_SHIFT = 60,
	RETRY_US = 1000,
};

bool locks_open(Locks *locks, const char *path, GError **error)
{
	locks->path = g_strdup(path);
	locks->main_fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
	locks->keeper_fd = locks->main_fd < 0 ? -1 : open(path, O_RDWR | O_CLOEXEC);
	return locks->keeper_fd >= 0 ||
	       error_set_errno(error, ERROR_SYSTEM, "cannot open the state's %s", path);
}

void locks_close(Locks *locks)
{
	/* In this order, whoever waits for main finds the name free. */
	fd_close(&locks->keeper_fd);
	fd_close(&locks->main_fd);
	g_clear_pointer(&locks->path, g_free);
}

int64_t lock_key_of_name(const char *name_key)
{
	return (int64_t)(XXH64(name_key, strlen(name_key), 0) >> (64 - KIND_SHIFT));
}

/* Returns the type that the kernel answered with, or -1. */
static int control(const Locks *locks, LockKind kind, int64_t key, int command, short type)
{
	struct flock range = {
		.l_type = type,
		.l_start = ((int64_t)kind << KIND_SHIFT) + MAX(key, 0),
		.l_len = key == LOCK_ANY_KEY ? (int64_t)1 << KIND_SHIFT : 1,
	};
	int fd = kind == LOCK_MAIN ? locks->main_fd : locks->keeper_fd;
	return fcntl(fd, command, &range) < 0 ? -1 : range.l_type;
}

bool lock_is_held(const Locks *locks, LockKind kind, int64_t key)
{
	/* In doubt it is held: a run must not be taken for dead. */
	return control(locks, kind, key, F_OFD_GETLK, F_RDLCK) != F_UNLCK;
}

bool lock_take(const Locks *locks, LockKind kind, int64_t key, bool wait, GError **error)
{
	while (control(locks, kind, key, wait ? F_OFD_SETLKW : F_OFD_SETLK, F_WRLCK) < 0) {
		if (errno != EAGAIN && errno != EINTR)
			return error_set_errno(error, ERROR_SYSTEM, "cannot lock %s", locks->path);
		/* One that outlasts the lock has it for a moment, and is no holder. */
		if (!wait && lock_is_held(locks, kind, key))
			return error_set(error, ERROR_BUSY, "it is under way");
		g_usleep(RETRY_US);
	}
	return true;
}

void lock_release(const Locks *locks, LockKind kind, int64_t key)
{
	control(locks, kind, key, F_OFD_SETLK, F_UNLCK);
}

bool lock_outlast(const Locks *locks, LockKind kind, int64_t key, GError **error)
{
	return (control(locks, kind, key, F_OFD_SETLKW, F_RDLCK) >= 0 &&
		control(locks, kind, key, F_OFD_SETLK, F_UNLCK) >= 0) ||
	       error_set_errno(error, ERROR_SYSTEM, "cannot lock %s", locks->path);
}
