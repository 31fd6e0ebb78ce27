#include "executor/brood.h"

#include "base/fd.h"
#include "base/programs.h"
#include "executor/frames.h"
#include "keeper/tree.h"
#include "work/work.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

typedef enum {
	CHILD_KEEPER,
	CHILD_LET_GO,
	CHILD_STRANGER, /* inherited or disowned: it is neither signalled nor waited for */
} ChildKind;

typedef struct {
	ChildKind kind;
	pid_t pid;
	KeeperLost lost;
	void *context;
	int wait_status;
} Child;

struct Brood {
	Loop *loop;
	BroodSetup setup;
	GPtrArray *arguments;
	char **environment;
	Watch exits;
	GHashTable *children; /* by pid, until they are reaped */

	GPtrArray *lost; /* keepers whose tasks are being swept up */
	Timer killer;
	Siege siege;
};

static Child *adopt(Brood *brood, pid_t pid, ChildKind kind)
{
	Child *child = g_new0(Child, 1);
	child->kind = kind;
	child->pid = pid;
	g_hash_table_insert(brood->children, &child->pid, child);
	return child;
}

/* What an inherited child left behind is still in main's process group, which no task ever is. */
static bool is_no_orphan(pid_t pid, void *context)
{
	const Brood *brood = context;
	return g_hash_table_contains(brood->children, &pid) || getpgid(pid) == getpgrp();
}

static bool estrange(pid_t pid, void *context)
{
	Brood *brood = context;
	if (!g_hash_table_contains(brood->children, &pid))
		adopt(brood, pid, CHILD_STRANGER);
	return true;
}

static void end_sweep(Brood *brood, pid_t survivor)
{
	loop_schedule(brood->loop, &brood->killer, NEVER);
	while (brood->lost->len > 0) {
		g_autofree Child *child = g_ptr_array_remove_index(brood->lost, 0);
		if (child->lost)
			child->lost(child->context, child->wait_status, survivor);
	}
}

static void sweep(Brood *brood, int signal)
{
	if (tree_signal(signal, 0, is_no_orphan, brood) == 0)
		end_sweep(brood, 0);
}

/* The orphans may outlive main, and their own keeper cannot hold the lock for them. */
static void post_keeper_for_orphans(Brood *brood)
{
	size_t count;
	g_autofree TreeProcess *orphans = tree_list(is_no_orphan, brood, &count);
	g_autoptr(GString) frame = g_string_new(NULL);
	frames_append(frame, FRAME_OUTLAST, orphans, count * sizeof *orphans);
	int orders = memfd_create("orders", MFD_CLOEXEC);
	if (pwrite(orders, frame->str, frame->len, 0) > 0)
		brood_disown(brood, brood_spawn(brood, orders, (Dowry){ 0 }, NULL, NULL));
	fd_close(&orders);
}

static void give_up_sweep(Brood *brood, pid_t survivor)
{
	post_keeper_for_orphans(brood);
	tree_signal(0, 0, estrange, brood);
	end_sweep(brood, survivor);
}

static void kill_orphans(void *context)
{
	Brood *brood = context;
	pid_t survivor = siege_has_failed(&brood->siege) ? tree_survivor(is_no_orphan, brood) : -1;
	if (survivor > 0) {
		give_up_sweep(brood, survivor);
		return;
	}
	loop_schedule(brood->loop, &brood->killer,
		      loop_now(brood->loop) + siege_pause_ms(&brood->siege) * G_TIME_SPAN_MILLISECOND);
	sweep(brood, SIGKILL);
}

static void reap(void *context, uint32_t events G_GNUC_UNUSED)
{
	Brood *brood = context;
	struct signalfd_siginfo signal;
	if (read(brood->exits.fd, &signal, sizeof signal) < 0)
		return;

	guint lost_before = brood->lost->len;
	int status;
	for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG | __WALL)) > 0;) {
		Child *child = g_hash_table_lookup(brood->children, &pid);
		if (child && child->kind == CHILD_KEEPER) {
			child->wait_status = status;
			g_ptr_array_add(brood->lost, child);
			g_hash_table_steal(brood->children, &pid);
		} else {
			g_hash_table_remove(brood->children, &pid);
		}
	}
	bool newly_lost = brood->lost->len > lost_before;
	if (newly_lost) {
		brood->siege = (Siege){ 0 };
		loop_schedule(brood->loop, &brood->killer,
			      loop_now(brood->loop) + brood->setup.grace_ms * 1000);
	}
	if (brood->lost->len > 0)
		sweep(brood, newly_lost ? brood->setup.stop_signal : 0);
}

static GPtrArray *keeper_arguments(const BroodSetup *setup, GError **error)
{
	const char *obstacle = tree_obstacle();
	if (obstacle) {
		error_set(error, ERROR_SYSTEM, "%s", obstacle);
		return NULL;
	}
	char *keeper = programs_path("partrun-keeper", error);
	if (!keeper)
		return NULL;
	GPtrArray *arguments = g_ptr_array_new_with_free_func(g_free);
	g_ptr_array_add(arguments, keeper);
	g_ptr_array_add(arguments, g_strdup(PARTRUN_VERSION));
	g_ptr_array_add(arguments, g_strdup_printf("%d", setup->stop_signal));
	g_ptr_array_add(arguments, g_strdup_printf("%" PRId64, setup->grace_ms));
	g_ptr_array_add(arguments, g_strdup_printf("%" PRIu64, setup->descriptor_limit));
	g_ptr_array_add(arguments, NULL);
	return arguments;
}

Brood *brood_new(Loop *loop, const BroodSetup *setup, GError **error)
{
	g_autoptr(GPtrArray) arguments = keeper_arguments(setup, error);
	if (!arguments)
		return NULL;
	sigset_t exits;
	sigemptyset(&exits);
	sigaddset(&exits, SIGCHLD);
	int fd = prctl(PR_SET_CHILD_SUBREAPER, 1) < 0 ? -1 : signalfd(-1, &exits, SFD_CLOEXEC | SFD_NONBLOCK);
	if (fd < 0) {
		error_set_errno(error, ERROR_SYSTEM, "cannot watch child processes");
		return NULL;
	}

	Brood *brood = g_new(Brood, 1);
	*brood = (Brood){
		.loop = loop,
		.setup = *setup,
		.arguments = g_steal_pointer(&arguments),
		.environment = work_environment(),
		.exits = { .fd = fd, .ready = reap, .context = brood },
		.children = g_hash_table_new_full(g_int_hash, g_int_equal, NULL, g_free),
		.lost = g_ptr_array_new(),
		.killer = { .fire = kill_orphans, .context = brood },
	};
	loop_watch(loop, &brood->exits, EPOLLIN);
	if (waitid(P_ALL, 0, &(siginfo_t){ 0 }, WEXITED | WNOHANG | WNOWAIT) == 0)
		tree_signal(0, 0, estrange, brood);
	return brood;
}

void brood_free(Brood *brood)
{
	if (!brood)
		return;
	GHashTableIter each;
	void *value;
	for (g_hash_table_iter_init(&each, brood->children); g_hash_table_iter_next(&each, NULL, &value);) {
		const Child *child = value;
		if (child->kind == CHILD_STRANGER)
			g_hash_table_iter_remove(&each);
		else
			kill(child->pid, SIGKILL);
	}
	for (g_hash_table_iter_init(&each, brood->children); g_hash_table_iter_next(&each, NULL, &value);)
		waitpid(((const Child *)value)->pid, NULL, 0);
	loop_close(brood->loop, &brood->exits);
	loop_schedule(brood->loop, &brood->killer, NEVER);
	g_hash_table_unref(brood->children);
	g_ptr_array_unref(brood->lost);
	g_ptr_array_unref(brood->arguments);
	g_strfreev(brood->environment);
	g_free(brood);
}

static int spawn(const Brood *brood, const posix_spawn_file_actions_t *actions, char **environment,
		 pid_t *pid)
{
	/* sigfillset leaves out the C library's own two signals, which posix_spawn would pass on as ignored.
	 */
	sigset_t all;
	memset(&all, 0xff, sizeof all);
	posix_spawnattr_t attributes;
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setflags(&attributes,
				 POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
	posix_spawnattr_setsigdefault(&attributes, &all);
	posix_spawnattr_setsigmask(&attributes, &all);
	int failure = posix_spawn(pid, brood_program(brood), actions, &attributes,
				  (char **)brood->arguments->pdata, environment);
	posix_spawnattr_destroy(&attributes);
	return failure;
}

pid_t brood_spawn(Brood *brood, int channel, Dowry dowry, KeeperLost lost, void *context)
{
	posix_spawn_file_actions_t actions;
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, channel, STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&actions, channel, STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(&actions, brood->setup.lock_fd, KEEPER_LOCK_FD);
	for (int fd = 0; dowry.given && fd < TASK_FDS; fd++)
		posix_spawn_file_actions_adddup2(&actions, dowry.given[fd], KEEPER_GIVEN_FD + fd);
	pid_t pid;
	int failure =
		spawn(brood, &actions, dowry.environment ? dowry.environment : brood->environment, &pid);
	posix_spawn_file_actions_destroy(&actions);
	if (failure) {
		errno = failure;
		return -1;
	}
	Child *child = adopt(brood, pid, CHILD_KEEPER);
	child->lost = lost;
	child->context = context;
	return pid;
}

void brood_let_go(Brood *brood, pid_t keeper)
{
	Child *child = g_hash_table_lookup(brood->children, &keeper);
	if (child && child->kind == CHILD_KEEPER)
		child->kind = CHILD_LET_GO;
	for (guint i = 0; !child && i < brood->lost->len; i++) {
		Child *lost = g_ptr_array_index(brood->lost, i);
		if (lost->pid == keeper)
			lost->lost = NULL;
	}
}

void brood_disown(Brood *brood, pid_t keeper)
{
	Child *child = g_hash_table_lookup(brood->children, &keeper);
	if (child)
		child->kind = CHILD_STRANGER;
}

void brood_wake(const Brood *brood, pid_t keeper)
{
	const Child *child = g_hash_table_lookup(brood->children, &keeper);
	if (child && child->kind == CHILD_KEEPER)
		kill(keeper, SIGCONT);
}

void brood_hurry(Brood *brood)
{
	brood->setup.grace_ms = 0;
	if (brood->lost->len > 0)
		loop_schedule(brood->loop, &brood->killer, 0);
}

const char *brood_program(const Brood *brood)
{
	return g_ptr_array_index(brood->arguments, 0);
}
