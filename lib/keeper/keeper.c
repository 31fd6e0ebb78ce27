#include "keeper/keeper.h"

#include "keeper/channel.h"
#include "keeper/notify.h"
#include "keeper/spawn.h"
#include "keeper/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
	KILL_REPEAT_MS = 10,
	/* Empties the largest pipe, yet ends while a descendant writes on. */
	DRAIN_READS = 17,
};

/* What is polled. The task's pipes stand at their descriptors' numbers. */
enum {
	WATCH_CHANNEL = 0,
	WATCH_SIGNALS = TASK_FDS,
	WATCH_NOTIFY,
	WATCHES,
};

typedef struct {
	const KeeperSetup *setup;
	int signals;
	int listener;
	int null;
	char notify_variable[NOTIFY_VARIABLE_SIZE];
	bool paused;

	bool busy; /* from a task's start until nothing is left of it */
	pid_t pid; /* its own process, until that is reaped */
	/* The task's descriptors. Held open here, the pipes wake the keeper once at an exit, not twice. */
	int theirs[TASK_FDS];
	int ours[TASK_FDS];
	FrameExit exit;
	bool exit_sent;
	int64_t kill_at_ms; /* 0 unless it is being stopped */

	Channel channel;
} Keeper;

static int64_t now_ms(void)
{
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void close_fd(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

static void close_all(int fds[TASK_FDS])
{
	for (int fd = 0; fd < TASK_FDS; fd++)
		close_fd(&fds[fd]);
}

static bool open_pipes(Keeper *keeper, const char *input)
{
	if (*input && (keeper->theirs[STDIN_FILENO] = open(input, O_RDONLY | O_CLOEXEC)) < 0)
		return false;
	for (int fd = 1; fd < TASK_FDS; fd++) {
		int ends[2];
		if (pipe2(ends, O_CLOEXEC) < 0)
			return false;
		keeper->ours[fd] = ends[0];
		keeper->theirs[fd] = ends[1];
		fcntl(ends[0], F_SETFL, O_NONBLOCK);
	}
	return true;
}

static void adopt_given(Keeper *keeper)
{
	for (int fd = 0; fd < TASK_FDS; fd++) {
		keeper->theirs[fd] = KEEPER_GIVEN_FD + fd;
		fcntl(keeper->theirs[fd], F_SETFD, FD_CLOEXEC);
	}
}

/* Returns whether more may be waiting. */
static bool relay(Keeper *keeper, int fd)
{
	if (keeper->ours[fd] < 0)
		return false;
	ssize_t size = channel_relay(&keeper->channel, (FrameType)fd, keeper->ours[fd]);
	if (size == 0)
		close_fd(&keeper->ours[fd]);
	return size > 0;
}

/* Tells main how things stand after the exit, whenever that has changed. */
static void settle(Keeper *keeper, bool has_descendants)
{
	for (int fd = 0; fd < TASK_REPORT_FD; fd++)
		close_fd(&keeper->theirs[fd]);
	for (int fd = 1; fd < TASK_FDS; fd++)
		for (int reads = 0; reads < DRAIN_READS && relay(keeper, fd); reads++)
			continue;

	/* A stop does not wait for a stranger to whom the task passed its output. */
	bool holds_output = (keeper->ours[STDOUT_FILENO] >= 0 || keeper->ours[STDERR_FILENO] >= 0) &&
			    (has_descendants || !keeper->kill_at_ms);
	FrameExit *exit = &keeper->exit;
	if (keeper->exit_sent && exit->has_descendants == has_descendants &&
	    exit->holds_output == holds_output)
		return;
	exit->has_descendants = has_descendants;
	exit->holds_output = holds_output;
	channel_send(&keeper->channel, FRAME_EXIT, exit, sizeof *exit);
	keeper->exit_sent = true;
	if (has_descendants || holds_output)
		return;

	channel_flush(&keeper->channel);
	close_all(keeper->theirs);
	close_all(keeper->ours);
	keeper->busy = false;
	keeper->kill_at_ms = 0;
}

static void reap(Keeper *keeper)
{
	int status;
	pid_t pid;
	while ((pid = waitpid(-1, &status, WNOHANG | __WALL)) > 0) {
		if (pid == keeper->pid) {
			keeper->pid = 0;
			keeper->exit.wait_status = status;
		}
	}
	if (keeper->busy && !keeper->pid)
		settle(keeper, pid == 0);
}

static void start(Keeper *keeper, char *payload)
{
	FrameStart frame;
	memcpy(&frame, payload, sizeof frame);
	char *input = payload + sizeof frame;
	keeper->busy = true;
	keeper->exit = (FrameExit){ 0 };
	keeper->exit_sent = false;

	pid_t pid = -1;
	if (frame.direct)
		adopt_given(keeper);
	if (frame.direct || open_pipes(keeper, input)) {
		int fds[TASK_FDS];
		memcpy(fds, keeper->theirs, sizeof fds);
		if (fds[STDIN_FILENO] < 0)
			fds[STDIN_FILENO] = keeper->null;
		pid = spawn_task(&frame, input + strlen(input) + 1, keeper->notify_variable, fds);
	}
	if (pid > 0) {
		keeper->pid = pid;
		return;
	}
	keeper->exit.start_errno = errno;
	settle(keeper, false);
}

static void stop(Keeper *keeper)
{
	if (!keeper->busy || keeper->kill_at_ms)
		return;
	keeper->kill_at_ms = now_ms() + keeper->setup->grace_ms;
	tree_signal(keeper->setup->stop_signal, keeper->pid, NULL, NULL);
	reap(keeper);
}

/* If the keeper exited, the daemons would fall to main, which sweeps up after keepers that die. */
_Noreturn static void park(Keeper *keeper)
{
	close_all(keeper->theirs);
	close_all(keeper->ours);
	close(keeper->listener);
	for (int fd = 0; fd <= KEEPER_LOCK_FD; fd++)
		close(fd);
	while (waitpid(-1, NULL, __WALL) > 0)
		continue;
	_exit(0);
}

static void obey(Keeper *keeper, FrameType type, char *payload)
{
	switch (type) {
	case FRAME_START:
		start(keeper, payload);
		break;
	case FRAME_STOP:
		stop(keeper);
		break;
	case FRAME_KILL:
		keeper->kill_at_ms = keeper->busy ? now_ms() : 0;
		break;
	case FRAME_PAUSE:
	case FRAME_RESUME:
		keeper->paused = type == FRAME_PAUSE;
		break;
	case FRAME_PARK:
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		park(keeper);
	case FRAME_OUTPUT:
	case FRAME_ERRORS:
	case FRAME_REPORTS:
	case FRAME_EXIT:
		break;
	}
}

static void read_channel(Keeper *keeper)
{
	FrameHeader header;
	channel_receive(&keeper->channel);
	for (char *payload; (payload = channel_next(&keeper->channel, &header));)
		obey(keeper, (FrameType)header.type, payload);
}

static void read_signal(Keeper *keeper)
{
	struct signalfd_siginfo signal;
	if (read(keeper->signals, &signal, sizeof signal) != sizeof signal)
		return;
	if (signal.ssi_signo == SIGCHLD) {
		reap(keeper);
	} else if (keeper->busy) {
		keeper->exit.interrupted = (int32_t)signal.ssi_signo;
		stop(keeper);
	}
}

/* Returns how long to wait before calling again. */
static int enforce_grace(Keeper *keeper)
{
	if (!keeper->kill_at_ms)
		return -1;
	int64_t left = keeper->kill_at_ms - now_ms();
	if (left > 0)
		return left < INT32_MAX ? (int)left : INT32_MAX;
	tree_signal(SIGKILL, keeper->pid, NULL, NULL);
	reap(keeper);
	return KILL_REPEAT_MS;
}

static void turn(Keeper *keeper)
{
	int timeout = enforce_grace(keeper);
	channel_flush(&keeper->channel);
	if (keeper->channel.closed && !keeper->kill_at_ms)
		return;

	/* A task that is being stopped must not hang on its last words. */
	bool paused = keeper->paused && !keeper->kill_at_ms;
	struct pollfd watches[WATCHES] = {
		[WATCH_CHANNEL] = { .fd = keeper->channel.closed ? -1 : STDIN_FILENO, .events = POLLIN },
		[STDOUT_FILENO] = { .fd = keeper->ours[STDOUT_FILENO], .events = paused ? 0 : POLLIN },
		[STDERR_FILENO] = { .fd = keeper->ours[STDERR_FILENO], .events = paused ? 0 : POLLIN },
		[TASK_REPORT_FD] = { .fd = keeper->ours[TASK_REPORT_FD], .events = POLLIN },
		[WATCH_SIGNALS] = { .fd = keeper->signals, .events = POLLIN },
		[WATCH_NOTIFY] = { .fd = keeper->listener, .events = POLLIN },
	};
	if (poll(watches, WATCHES, timeout) <= 0)
		return;

	bool ended_output = false;
	for (int fd = 1; fd < TASK_FDS; fd++)
		if (watches[fd].revents && !relay(keeper, fd))
			ended_output = true;
	if (ended_output)
		reap(keeper);
	if (watches[WATCH_NOTIFY].revents)
		notify_serve(keeper->listener, keeper->theirs[TASK_REPORT_FD]);
	if (watches[WATCH_SIGNALS].revents)
		read_signal(keeper);
	if (watches[WATCH_CHANNEL].revents)
		read_channel(keeper);
}

/* Tasks start as under cron. A session of its own would do too, but would defeat nice under autogroups. */
static void leave_terminal(void)
{
	int terminal = open("/dev/tty", O_RDONLY | O_NOCTTY | O_CLOEXEC);
	if (terminal >= 0) {
		ioctl(terminal, TIOCNOTTY);
		close(terminal);
	}
}

static bool prepare(Keeper *keeper)
{
	sigset_t watched;
	sigemptyset(&watched);
	sigaddset(&watched, SIGCHLD);
	sigaddset(&watched, SIGTERM);
	sigaddset(&watched, SIGINT);
	for (int fd = 0; fd < TASK_FDS; fd++)
		keeper->theirs[fd] = keeper->ours[fd] = -1;
	leave_terminal();

	struct rlimit descriptors;
	if (getrlimit(RLIMIT_NOFILE, &descriptors) < 0)
		return false;
	descriptors.rlim_cur = keeper->setup->descriptor_limit;
	return prctl(PR_SET_CHILD_SUBREAPER, 1) == 0 && fcntl(KEEPER_LOCK_FD, F_SETFD, FD_CLOEXEC) == 0 &&
	       (keeper->signals = signalfd(-1, &watched, SFD_CLOEXEC | SFD_NONBLOCK)) >= 0 &&
	       (keeper->null = open("/dev/null", O_RDONLY | O_CLOEXEC)) >= 0 &&
	       (keeper->listener = notify_listen(keeper->notify_variable)) >= 0 &&
	       setrlimit(RLIMIT_NOFILE, &descriptors) == 0;
}

int keeper_serve(const KeeperSetup *setup)
{
	/* Static, so that the outbox takes memory only as far as it is used. */
	static Keeper keeper;
	keeper.setup = setup;
	if (!prepare(&keeper)) {
		perror("partrun-keeper: cannot start");
		return 125;
	}
	while (!keeper.channel.closed || keeper.busy) {
		turn(&keeper);
		if (keeper.channel.closed)
			stop(&keeper);
	}
	return 0;
}
