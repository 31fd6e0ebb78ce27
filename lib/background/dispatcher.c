#include "background/dispatcher.h"

#include "base/fd.h"
#include "base/programs.h"
#include "store/ending.h"
#include "store/environment.h"
#include "store/jobs.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	STARTS_PER_TURN = 16,
	/* For what no event tells of: a process that died before it opened the state, or no inotify to be
	 * had. */
	LOOK_AGAIN_MS = 1000,
	SOON_MS = 10,
};

typedef struct {
	Store *store;
	GHashTable *launched;    /* a job's id by its process, until that has exited */
	GHashTable *has_process; /* those ids, as a set */
} Dispatcher;

/* In a session of its own, with nothing of the caller's but these variables. Returns 0 or an errno. */
static int spawn(char **words, char **environment, pid_t *pid)
{
	posix_spawn_file_actions_t actions;
	posix_spawn_file_actions_init(&actions);
	for (int fd = 0; fd <= STDERR_FILENO; fd++)
		posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0);
	sigset_t all;
	sigset_t none;
	sigfillset(&all);
	sigemptyset(&none);
	posix_spawnattr_t attributes;
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setflags(&attributes,
				 POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
	posix_spawnattr_setsigdefault(&attributes, &all);
	posix_spawnattr_setsigmask(&attributes, &none);
	int failure = posix_spawn(pid, words[0], &actions, &attributes, words, environment);
	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&actions);
	return failure;
}

bool dispatcher_ensure(Store *store, GError **error)
{
	if (lock_is_held(&store->locks, LOCK_DISPATCHER, 0) || !jobs_are_waiting(store))
		return true;
	g_autofree char *program = programs_path("partrun", error);
	if (!program)
		return false;
	fd_close_all_on_exec();
	errno = spawn((char *[]){ program, DISPATCHER_WORD, store->folder, NULL }, environ, &(pid_t){ 0 });
	return !errno || error_set_errno(error, ERROR_SYSTEM, "cannot start the jobs that wait");
}

static bool start_job(Dispatcher *dispatcher, int64_t id, GError **error)
{
	Store *store = dispatcher->store;
	mode_t mask;
	g_autofree char *program = programs_path("partrun", error);
	g_auto(GStrv) environment = program ? environment_read(store, id, &mask, error) : NULL;
	if (!environment)
		return false;
	g_autofree char *number = g_strdup_printf("%" PRId64, id);
	umask(mask);
	pid_t pid;
	errno = spawn((char *[]){ program, JOB_WORD, store->folder, number, NULL }, environment, &pid);
	if (errno == EAGAIN || errno == ENOMEM)
		return true;
	if (errno)
		return error_set_errno(error, ERROR_SYSTEM, "cannot start %s", program);
	g_hash_table_insert(dispatcher->launched, GINT_TO_POINTER(pid), GSIZE_TO_POINTER(id));
	g_hash_table_add(dispatcher->has_process, GSIZE_TO_POINTER(id));
	return true;
}

static void reap(Dispatcher *dispatcher)
{
	for (pid_t pid; (pid = waitpid(-1, NULL, WNOHANG)) > 0;) {
		g_hash_table_remove(dispatcher->has_process,
				    g_hash_table_lookup(dispatcher->launched, GINT_TO_POINTER(pid)));
		g_hash_table_remove(dispatcher->launched, GINT_TO_POINTER(pid));
	}
}

/* Returns how many jobs were due, or -1. */
static int turn(Dispatcher *dispatcher, GError **error)
{
	reap(dispatcher);
	g_autoptr(GArray) due = g_array_new(false, false, sizeof(int64_t));
	if (!jobs_find_due(dispatcher->store, due, STARTS_PER_TURN, error))
		return -1;
	for (guint i = 0; i < due->len; i++) {
		int64_t id = g_array_index(due, int64_t, i);
		g_autoptr(GError) failure = NULL;
		if (!g_hash_table_contains(dispatcher->has_process, GSIZE_TO_POINTER(id)) &&
		    !start_job(dispatcher, id, &failure) &&
		    !ending_abort(dispatcher->store, id, false, failure, error))
			return -1;
	}
	return (int)due->len;
}

static bool is_deleted(const Store *store)
{
	struct stat locks;
	return fstat(store->locks.main_fd, &locks) < 0 || locks.st_nlink == 0;
}

/* Every process that uses the state closes its lock file as it ends, even if it is killed. */
static void await_change(int watch, int ms)
{
	char events[4096];
	if (poll(&(struct pollfd){ .fd = watch, .events = POLLIN }, 1, watch < 0 ? SOON_MS : ms) > 0)
		fd_read_some(watch, events, sizeof events);
}

bool dispatcher_serve(Store *store, GError **error)
{
	AUTO_FD int watch = inotify_init1(IN_CLOEXEC);
	if (watch >= 0 && inotify_add_watch(watch, store->locks.path, IN_CLOSE_WRITE | IN_ATTRIB) < 0)
		fd_close(&watch);
	g_autoptr(GHashTable) launched = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) has_process = g_hash_table_new(NULL, NULL);
	Dispatcher dispatcher = { store, launched, has_process };
	/* One who submits just as it lets go of the lock has not started another, so it looks once more. */
	while (jobs_are_waiting(store) && lock_take(&store->locks, LOCK_DISPATCHER, 0, false, NULL)) {
		for (int due;
		     (due = turn(&dispatcher, error)) >= 0 && jobs_are_waiting(store) && !is_deleted(store);)
			await_change(watch, due ? SOON_MS : LOOK_AGAIN_MS);
		if (*error || is_deleted(store))
			break;
		lock_release(&store->locks, LOCK_DISPATCHER, 0);
	}
	return !*error;
}
