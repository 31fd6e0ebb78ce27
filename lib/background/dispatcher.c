#include "background/dispatcher.h"

#include "background/standing.h"
#include "base/fd.h"
#include "base/programs.h"
#include "keeper/frame.h"
#include "store/ending.h"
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

/* The process of the job that is next in line, which loads while a short one runs. */
typedef struct {
	int64_t id;
	int cue; /* its input, or -1. At the end of that it starts its job if it is due, or exits */
} Understudy;

typedef struct {
	Store *store;
	int64_t seat;
	GHashTable *launched;    /* a job's id by its process, until that has exited */
	GHashTable *has_process; /* those ids, as a set */
	Understudy understudy;
} Dispatcher;

/* In a session of its own, with nothing of the caller's but these variables and `input`, unless that is -1.
 * Returns 0 or an errno. */
static int spawn(char **words, char **environment, int input, pid_t *pid)
{
	posix_spawn_file_actions_t actions;
	posix_spawn_file_actions_init(&actions);
	if (input >= 0)
		posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
	for (int fd = input < 0 ? STDIN_FILENO : STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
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

static int64_t own_seat(void)
{
	return standing_seat_as(standing_seat_kind(), standing_seat(), environ);
}

static bool is_taken(const Store *store, int64_t seat)
{
	return lock_is_held(&store->locks, LOCK_DISPATCHER, seat);
}

/* The seat is taken before the process starts, so that nobody finds it empty meanwhile. */
static bool start_dispatcher(const Store *store, GError **error)
{
	g_autofree char *program = programs_path("partrun", error);
	Locks locks = { NULL, -1, -1 };
	if (program && locks_open(&locks, store->locks.path, error) &&
	    lock_take(&locks, LOCK_DISPATCHER, own_seat(), false, NULL)) {
		fd_close_all_on_exec();
		errno = spawn((char *[]){ program, DISPATCHER_WORD, store->folder, NULL }, environ,
			      locks.keeper_fd, &(pid_t){ 0 });
		if (errno)
			error_set_errno(error, ERROR_SYSTEM, "cannot start the jobs that wait");
	}
	locks_close(&locks);
	return !error || !*error;
}

bool dispatcher_ensure(Store *store, GError **error)
{
	return is_taken(store, LOCK_ANY_KEY) || !jobs_are_waiting(store) || start_dispatcher(store, error);
}

bool dispatcher_ensure_own(Store *store, GError **error)
{
	SeatKind own = standing_seat_kind();
	for (SeatKind kind = SEAT_OUTSIDE; kind <= own; kind++)
		if (is_taken(store, standing_seat_as(kind, standing_seat(), environ)))
			return true;
	return start_dispatcher(store, error);
}

/* A job is for the safest of its submitter's seats that is taken, and for anyone if none is. */
static bool is_for_another(const Dispatcher *dispatcher, int64_t outside, char **environment)
{
	for (SeatKind kind = SEAT_OUTSIDE; kind < SEAT_KINDS; kind++) {
		int64_t seat = standing_seat_as(kind, outside, environment);
		if (seat == dispatcher->seat || is_taken(dispatcher->store, seat))
			return seat != dispatcher->seat;
	}
	return false;
}

/* A job descends from a task if its dispatcher does, wherever it was submitted. Takes the environment. */
static char **pass_on_task_mark(char **environment)
{
	const char *mark = g_getenv(NOTIFY_VARIABLE);
	return mark ? g_environ_setenv(environment, NOTIFY_VARIABLE, mark, true)
		    : g_environ_unsetenv(environment, NOTIFY_VARIABLE);
}

static bool start_job(Dispatcher *dispatcher, int64_t id, int input, GError **error)
{
	Store *store = dispatcher->store;
	Standing standing;
	g_autofree char *program = programs_path("partrun", error);
	g_auto(GStrv) environment = program ? environment_read(store, id, &standing, error) : NULL;
	if (!environment || is_for_another(dispatcher, standing.seat, environment))
		return environment != NULL;
	environment = pass_on_task_mark(environment);
	g_autofree char *number = g_strdup_printf("%" PRId64, id);
	pid_t pid;
	errno = spawn((char *[]){ program, JOB_WORD, store->folder, number, NULL }, environment, input, &pid);
	if (errno == EAGAIN || errno == ENOMEM)
		return true;
	if (errno)
		return error_set_errno(error, ERROR_SYSTEM, "cannot start %s", program);
	g_hash_table_insert(dispatcher->launched, GINT_TO_POINTER(pid), GSIZE_TO_POINTER(id));
	g_hash_table_add(dispatcher->has_process, GSIZE_TO_POINTER(id));
	return true;
}

static bool has_process(const Dispatcher *dispatcher, int64_t id)
{
	return g_hash_table_contains(dispatcher->has_process, GSIZE_TO_POINTER(id));
}

/* What keeps it from starting now is told when its turn has come. */
static void call_understudy(Dispatcher *dispatcher, int64_t after)
{
	int64_t id = jobs_next_in_line(dispatcher->store, after);
	int ends[2];
	if (!id || dispatcher->understudy.cue >= 0 || has_process(dispatcher, id) ||
	    pipe2(ends, O_CLOEXEC) < 0)
		return;
	g_autoptr(GError) ignored = NULL;
	start_job(dispatcher, id, ends[0], &ignored);
	close(ends[0]);
	if (has_process(dispatcher, id))
		dispatcher->understudy = (Understudy){ id, ends[1] };
	else
		close(ends[1]);
}

/* Whether it would end that way again, unlike one that somebody killed. */
static bool is_own_fault(int status)
{
	int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
	return status != 0 && signal != SIGKILL && signal != SIGTERM && signal != SIGINT && signal != SIGHUP;
}

/* A job whose process fails before it has opened the run would be started for ever, and hold up its queue. */
static bool reap(Dispatcher *dispatcher, GError **error)
{
	int status;
	for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
		void *id = g_hash_table_lookup(dispatcher->launched, GINT_TO_POINTER(pid));
		g_hash_table_remove(dispatcher->has_process, id);
		g_hash_table_remove(dispatcher->launched, GINT_TO_POINTER(pid));
		GError cause = { .code = ERROR_SYSTEM,
				 .message = "partrun itself could not start in the job's environment" };
		if (is_own_fault(status) &&
		    !ending_abort(dispatcher->store, (int64_t)GPOINTER_TO_SIZE(id), false, &cause, error))
			return false;
	}
	return true;
}

/* Returns how many jobs were due, or -1. */
static int turn(Dispatcher *dispatcher, GError **error)
{
	g_autoptr(GArray) due = g_array_new(false, false, sizeof(int64_t));
	if (!reap(dispatcher, error) || !jobs_find_due(dispatcher->store, due, STARTS_PER_TURN, error))
		return -1;
	int64_t started = 0;
	for (guint i = 0; i < due->len; i++) {
		int64_t id = g_array_index(due, int64_t, i);
		bool is_cued = id == dispatcher->understudy.id && dispatcher->understudy.cue >= 0;
		if (is_cued)
			fd_close(&dispatcher->understudy.cue);
		else if (has_process(dispatcher, id))
			continue;
		started = id;
		g_autoptr(GError) failure = NULL;
		if (!is_cued && !start_job(dispatcher, id, -1, &failure) &&
		    !ending_abort(dispatcher->store, id, false, failure, error))
			return -1;
	}
	if (started)
		call_understudy(dispatcher, started);
	return (int)due->len;
}

static bool is_deleted(const Store *store)
{
	struct stat locks;
	return fstat(store->locks.main_fd, &locks) < 0 || locks.st_nlink == 0;
}

/* Every process that uses the state closes its lock file as it ends, even if it is killed. Returns whether
 * one did. */
static bool await_change(int watch, int ms)
{
	char events[4096];
	return poll(&(struct pollfd){ .fd = watch, .events = POLLIN }, 1, watch < 0 ? SOON_MS : ms) > 0 &&
	       fd_read_some(watch, events, sizeof events) > 0;
}

/* Once its task has ended it moves to the seat that all such share, or leaves the jobs to the one who is
 * there. */
static bool keep_seat(Dispatcher *dispatcher)
{
	const Locks *locks = &dispatcher->store->locks;
	int64_t seat = own_seat();
	if (seat == dispatcher->seat)
		return true;
	bool has_moved = lock_take(locks, LOCK_DISPATCHER, seat, false, NULL);
	lock_release(locks, LOCK_DISPATCHER, dispatcher->seat);
	dispatcher->seat = seat;
	return has_moved;
}

/* The kernel tells of a close just before it drops the locks, so every event is worth a second look. */
static bool serve_while_jobs_wait(Dispatcher *dispatcher, int watch, GError **error)
{
	for (bool has_changed = true; !is_deleted(dispatcher->store) && keep_seat(dispatcher);) {
		int due = turn(dispatcher, error);
		if (due < 0 || !jobs_are_waiting(dispatcher->store))
			return due >= 0;
		has_changed = await_change(watch, due || has_changed ? SOON_MS : LOOK_AGAIN_MS);
		if (!has_changed)
			fd_close(&dispatcher->understudy.cue);
	}
	return false;
}

bool dispatcher_serve(Store *store, GError **error)
{
	if (dup3(STDIN_FILENO, store->locks.keeper_fd, O_CLOEXEC) < 0)
		return error_set_errno(error, ERROR_SYSTEM, "cannot take the dispatcher's seat");
	AUTO_FD int watch = inotify_init1(IN_CLOEXEC);
	if (watch >= 0 && inotify_add_watch(watch, store->locks.path, IN_CLOSE_WRITE | IN_ATTRIB) < 0)
		fd_close(&watch);
	g_autoptr(GHashTable) launched = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) ids = g_hash_table_new(NULL, NULL);
	Dispatcher dispatcher = { store, own_seat(), launched, ids, { .cue = -1 } };
	/* One who submits just as it lets go of the seat has not started another, so it looks once more. */
	while (lock_take(&store->locks, LOCK_DISPATCHER, dispatcher.seat, false, NULL) &&
	       serve_while_jobs_wait(&dispatcher, watch, error)) {
		lock_release(&store->locks, LOCK_DISPATCHER, dispatcher.seat);
		if (!jobs_are_waiting(store))
			break;
	}
	return !*error;
}
