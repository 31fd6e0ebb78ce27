#include "keeper/anchor.h"

#include "keeper/basics.h"
#include "keeper/self.h"

#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

/* The kernel notes the pid before either process runs on, so the anchor never mistakes whose exit it sees. */
static pid_t fork_keeper(const Anchor *anchor, long flags)
{
	flags |= CLONE_PARENT_SETTID | SIGCHLD;
#ifdef __s390__
	/* There the stack comes first. */
	pid_t pid = (pid_t)syscall(SYS_clone, NULL, flags, anchor->at_work, NULL, NULL);
#else
	pid_t pid = (pid_t)syscall(SYS_clone, flags, NULL, anchor->at_work, NULL, NULL);
#endif
	if (pid == 0) {
		setpgid(0, 0);
		prctl(PR_SET_CHILD_SUBREAPER, 1);
	}
	return pid;
}

pid_t anchor_fork_successor(const Anchor *anchor)
{
	return setpgid(0, anchor->group) < 0 ? -1 : fork_keeper(anchor, CLONE_PARENT);
}

/* Returns its wait status. Slurm may signal only the process that it started. */
static int await_keeper(const Anchor *anchor)
{
	sigset_t signals;
	self_fill_signals(&signals);
	for (;;) {
		int status;
		for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG | __WALL)) > 0;)
			if (pid == *anchor->at_work)
				return status;
		int signal = sigwaitinfo(&signals, NULL);
		if (signal > 0 && signal != SIGCHLD)
			kill(*anchor->at_work, signal);
	}
}

static bool is_parked(pid_t child, void *anchor)
{
	return getpgid(child) == ((const Anchor *)anchor)->group;
}

/* Returns whether any was left to signal. */
static bool signal_orphans(Anchor *anchor, int signal)
{
	while (waitpid(-1, NULL, WNOHANG | __WALL) > 0)
		continue;
	return tree_signal(signal, 0, is_parked, anchor) > 0;
}

static void await_exit(int ms)
{
	sigset_t exits;
	sigemptyset(&exits);
	sigaddset(&exits, SIGCHLD);
	sigtimedwait(&exits, NULL, &(struct timespec){ ms / 1000, ms % 1000 * 1000000L });
}

/* It never gives up: main does, and then Slurm ends the job. */
static void sweep(Anchor *anchor, const KeeperSetup *setup)
{
	int64_t kill_at_ms = now_ms() + setup->grace_ms;
	for (int signal = setup->stop_signal; signal_orphans(anchor, signal) && now_ms() < kill_at_ms;
	     signal = 0)
		await_exit(ms_until(kill_at_ms));
	for (Siege siege = { 0 }; signal_orphans(anchor, SIGKILL);)
		poll(NULL, 0, siege_pause_ms(&siege));
}

bool anchor_drop(Anchor *anchor, const KeeperSetup *setup)
{
	anchor->group = getpgrp();
	anchor->at_work =
		mmap(NULL, sizeof(pid_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (anchor->at_work == MAP_FAILED || prctl(PR_SET_CHILD_SUBREAPER, 1) < 0)
		return false;
	pid_t keeper = fork_keeper(anchor, 0);
	if (keeper <= 0)
		return keeper == 0;

	int status = await_keeper(anchor);
	if (status != 0)
		sweep(anchor, setup);
	if (WIFSIGNALED(status))
		fprintf(stderr, "its keeper was killed by signal %d\n", WTERMSIG(status));
	_exit(WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status));
}
