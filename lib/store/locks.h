/* Who is alive, told by locks that the kernel drops when their holders die. A stored pid could be reused.
 * They are single bytes of one file, which is never unlinked. */
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef struct {
	char *path;
	int main_fd;   /* main's alone */
	int keeper_fd; /* keepers inherit it, so its locks last until the last task is gone */
} Locks;

typedef enum {
	LOCK_MAIN,       /* by run */
	LOCK_TASKS,      /* by run */
	LOCK_NAME,       /* by lock_key_of_name */
	LOCK_DISPATCHER, /* by seat */
} LockKind;

enum {
	LOCK_ANY_KEY = -1, /* for lock_is_held */
};

bool locks_open(Locks *locks, const char *path, GError **error);
void locks_close(Locks *locks);

int64_t lock_key_of_name(const char *name_key);

/* If another holds the lock, it waits or else fails with an ERROR_BUSY. */
bool lock_take(const Locks *locks, LockKind kind, int64_t key, bool wait, GError **error);
void lock_release(const Locks *locks, LockKind kind, int64_t key);
/* Whether another process holds it. */
bool lock_is_held(const Locks *locks, LockKind kind, int64_t key);
/* Waits until none does. */
bool lock_outlast(const Locks *locks, LockKind kind, int64_t key, GError **error);
