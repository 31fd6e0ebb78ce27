#include "keeper/keeper.h"

#include "keeper/basics.h"
#include "keeper/node.h"
#include "keeper/notify.h"
#include "keeper/self.h"
#include "keeper/spawn.h"
#include "keeper/vigil.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

enum {
	LAST_WORDS_MS = 1000,
	EXIT_BROKEN = 125,
};

/* What is polled. The task's pipes stand at their descriptors' numbers. */
enum {
	WATCH_CHANNEL = 0,
	WATCH_SIGNALS = TASK_FDS,
	WATCH_NOTIFY,
	WATCH_SPOUT,
	WATCHES,
};

typedef struct {
	FrameManner manner;
	Node *node; /* NULL on main's machine */
	int signals;
	int listener;
	int null;
	char notify_variable[NOTIFY_VARIABLE_SIZE];
	FrameType flow; /* FRAME_PAUSE, FRAME_HOLD, or any other */
	Vigil vigil;

	bool busy; /* from a task's start until nothing is left of it */
	pid_t pid; /* its own process, until that is reaped */
	Wiring wiring;
	/* The task's descriptors. Held open here, the pipes wake the keeper once at an exit, not twice. */
	int theirs[TASK_FDS];
	int ours[TASK_FDS];
	FrameExit exit;
	bool exit_sent;
	int64_t kill_at_ms; /* 0 unless it is being stopped */
	Siege siege;

	Channel channel;
} Keeper;

static void close_all(int fds[TASK_FDS])
{
	for (int fd = 0; fd < TASK_FDS; fd++)
		close_fd(&fds[fd]);
}

static void flush(Keeper *keeper)
{
	if (keeper->node)
		node_beat(keeper->node);
	channel_flush(&keeper->channel);
}

static void forget_task(Keeper *keeper)
{
	close_all(keeper->theirs);
	close_all(keeper->ours);
	if (keeper->node)
		node_end_task(keeper->node);
	keeper->busy = false;
	keeper->kill_at_ms = 0;
	keeper->siege = (Siege){ 0 };
}

static bool open_pipes(Keeper *keeper)
{
	for (int fd = 1; fd < TASK_FDS; fd++) {
		if (keeper->ours[fd] >= 0)
			continue;
		int ends[2];
		if (pipe2(ends, O_CLOEXEC) < 0)
			return false;
		keeper->ours[fd] = ends[0];
		keeper->theirs[fd] = ends[1];
		fcntl(ends[0], F_SETFL, O_NONBLOCK);
	}
	return true;
}

static bool open_input(Keeper *keeper, const char *input)
{
	if (*input && (keeper->theirs[STDIN_FILENO] = open(input, O_RDONLY | O_CLOEXEC)) < 0)
		return false;
	return keeper->wiring != WIRING_GUARDED ||
	       (keeper->ours[STDIN_FILENO] = open(input, O_WRONLY | O_CLOEXEC)) >= 0;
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

static void drain(Keeper *keeper, int last_fd)
{
	for (int fd = 1; fd <= last_fd; fd++)
		for (int reads = 0; reads < TASK_DRAIN_READS && relay(keeper, fd); reads++)
			continue;
}

/* Main gives to the next task whatever follows an answer. */
static bool relay_answers(Keeper *keeper)
{
	char bytes[16384];
	ssize_t size = read(keeper->ours[TASK_REPORT_FD], bytes, sizeof bytes);
	if (size <= 0)
		return false;
	if (node_sees_answer(keeper->node, bytes, (size_t)size))
		drain(keeper, STDERR_FILENO);
	channel_send(&keeper->channel, FRAME_REPORTS, bytes, (size_t)size);
	return true;
}

/* Tells main how things stand after the exit, whenever that has changed. */
static void settle(Keeper *keeper, bool has_descendants)
{
	for (int fd = 0; fd < TASK_REPORT_FD; fd++)
		close_fd(&keeper->theirs[fd]);
	drain(keeper, TASK_REPORT_FD);

	/* A stop does not wait for a stranger to whom the task passed its output. */
	bool holds_output = (keeper->ours[STDOUT_FILENO] >= 0 || keeper->ours[STDERR_FILENO] >= 0) &&
			    (has_descendants || !keeper->kill_at_ms);
	FrameExit *exit = &keeper->exit;
	if (keeper->exit_sent && exit->has_descendants == has_descendants &&
	    exit->holds_output == holds_output)
		return;
	exit->has_descendants = has_descendants;
	exit->holds_output = holds_output;
	exit->input_read = keeper->node ? spout_read(&keeper->node->spout) : 0;
	channel_send(&keeper->channel, FRAME_EXIT, exit, sizeof *exit);
	keeper->exit_sent = true;
	if (has_descendants || holds_output)
		return;

	flush(keeper);
	forget_task(keeper);
	/* For the next task, while main is still thinking. */
	if (keeper->wiring != WIRING_DIRECT)
		open_pipes(keeper);
}

/* A keeper on a node takes no other task afterwards. */
static void note_interruption(Keeper *keeper, int cause)
{
	if (keeper->node && !keeper->channel.closed) {
		keeper->channel.closed = true;
		keeper->channel.waits_until_ms = now_ms() + keeper->manner.grace_ms + LAST_WORDS_MS;
	}
	keeper->exit.interrupted = cause;
}

static void reap(Keeper *keeper)
{
	int status;
	pid_t pid;
	while ((pid = waitpid(-1, &status, WNOHANG | __WALL)) > 0) {
		if (pid == keeper->pid) {
			keeper->pid = 0;
			keeper->exit.wait_status = status;
			if (keeper->node && !keeper->kill_at_ms && node_is_being_ended())
				note_interruption(keeper, SIGTERM);
		}
	}
	if (keeper->busy && !keeper->pid)
		settle(keeper, pid == 0);
}

/* Fills `fds` with what the task gets. */
static bool wire(Keeper *keeper, const char *input, int fds[TASK_FDS])
{
	if (keeper->wiring == WIRING_DIRECT)
		adopt_given(keeper);
	else if (!open_input(keeper, input) || !open_pipes(keeper))
		return false;
	memcpy(fds, keeper->theirs, sizeof keeper->theirs);
	if (keeper->wiring == WIRING_FED || keeper->wiring == WIRING_WORKER)
		fds[STDIN_FILENO] = spout_open(&keeper->node->spout);
	else if (fds[STDIN_FILENO] < 0)
		fds[STDIN_FILENO] = keeper->null;
	return fds[STDIN_FILENO] >= 0;
}

static void start(Keeper *keeper, char *payload)
{
	FrameStart frame;
	memcpy(&frame, payload, sizeof frame);
	char *input = payload + sizeof frame;
	keeper->busy = true;
	keeper->exit = (FrameExit){ 0 };
	keeper->exit_sent = false;
	keeper->wiring = (Wiring)frame.wiring;
	if (keeper->node)
		keeper->node->awaits_main = false;

	pid_t pid = -1;
	int fds[TASK_FDS];
	if (wire(keeper, input, fds))
		pid = spawn_task(&frame, input + strlen(input) + 1, keeper->notify_variable, fds);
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
	keeper->kill_at_ms = now_ms() + keeper->manner.grace_ms;
	if (keeper->manner.signals_one && keeper->pid)
		kill(keeper->pid, (int)keeper->manner.stop_signal);
	else
		tree_signal((int)keeper->manner.stop_signal, keeper->pid, NULL, NULL);
	reap(keeper);
}

static void interrupt(Keeper *keeper, int cause)
{
	note_interruption(keeper, cause);
	stop(keeper);
}

/* On a node, another keeper for the thread would have to wait in Slurm's queue, so this one is forked. */
static void park(Keeper *keeper)
{
	bool has_daemons = keeper->busy;
	forget_task(keeper);
	pid_t successor = keeper->node && has_daemons ? node_fork_successor(keeper->node) : 0;
	if (successor < 0)
		_exit(EXIT_BROKEN);
	if (!keeper->node || successor > 0) {
		close(keeper->listener);
		self_park();
	}
	channel_send(&keeper->channel, FRAME_PARK, "", 0);
}

static void obey(Keeper *keeper, const FrameHeader *header, char *payload)
{
	FrameType type = (FrameType)header->type;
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
	case FRAME_HOLD:
	case FRAME_RESUME:
		keeper->flow = type;
		break;
	case FRAME_PARK:
		park(keeper);
		break;
	case FRAME_OUTLAST:
		self_outlast(payload, header->size);
	case FRAME_MANNER:
		memcpy(&keeper->manner, payload, sizeof keeper->manner);
		break;
	case FRAME_SHARE:
	case FRAME_INPUT:
	case FRAME_INPUT_END:
	case FRAME_BEAT:
		if (type == FRAME_INPUT_END && keeper->wiring == WIRING_GUARDED)
			close_fd(&keeper->ours[STDIN_FILENO]);
		else if (!node_take(keeper->node, header, payload))
			keeper->channel.severed = keeper->channel.closed = true;
		break;
	case FRAME_OUTPUT:
	case FRAME_ERRORS:
	case FRAME_REPORTS:
	case FRAME_EXIT:
	case FRAME_LEAVING:
		break;
	}
}

static void read_channel(Keeper *keeper)
{
	Channel *channel = &keeper->channel;
	FrameHeader header;
	channel_receive(channel);
	for (char *payload; !channel->closed && (payload = channel_next(channel, &header));)
		obey(keeper, &header, payload);
	if (keeper->node)
		node_heard(keeper->node);
}

static void read_signal(Keeper *keeper)
{
	struct signalfd_siginfo signal;
	if (read(keeper->signals, &signal, sizeof signal) != sizeof signal)
		return;
	if (signal.ssi_signo == SIGCHLD)
		reap(keeper);
	else
		interrupt(keeper, (int)signal.ssi_signo);
}

/* Main need wait no longer. The keeper goes on, with the lock, until the task is gone. */
static void report_survivor(Keeper *keeper)
{
	drain(keeper, TASK_REPORT_FD);
	close_all(keeper->ours);
	keeper->exit.survivor = tree_survivor(NULL, NULL);
	channel_send(&keeper->channel, FRAME_EXIT, &keeper->exit, sizeof keeper->exit);
	self_fall_silent();
}

/* Returns how long to wait before calling again. Once KILL has begun, any event may mean a new process. */
static int enforce_grace(Keeper *keeper)
{
	if (!keeper->kill_at_ms)
		return -1;
	int left = ms_until(keeper->kill_at_ms);
	if (left > 0 && !keeper->siege.paused_ms)
		return left;
	tree_signal(SIGKILL, keeper->pid, NULL, NULL);
	reap(keeper);
	if (!keeper->busy || left > 0)
		return left;
	if (siege_has_failed(&keeper->siege) && !keeper->exit.survivor)
		report_survivor(keeper);
	int pause = siege_pause_ms(&keeper->siege);
	keeper->kill_at_ms = now_ms() + pause;
	return pause;
}

static void wait_for_events(Keeper *keeper, struct pollfd watches[WATCHES], int timeout)
{
	/* A task that is being stopped must not hang on its last words. */
	FrameType flow = keeper->kill_at_ms ? FRAME_RESUME : keeper->flow;
	short reports = flow == FRAME_HOLD ? 0 : POLLIN;
	short output = flow == FRAME_HOLD || flow == FRAME_PAUSE ? 0 : POLLIN;
	const Node *node = keeper->node;
	watches[WATCH_CHANNEL] = (struct pollfd){ keeper->channel.closed ? -1 : STDIN_FILENO, POLLIN, 0 };
	watches[STDOUT_FILENO] = (struct pollfd){ keeper->ours[STDOUT_FILENO], output, 0 };
	watches[STDERR_FILENO] = (struct pollfd){ keeper->ours[STDERR_FILENO], output, 0 };
	watches[TASK_REPORT_FD] = (struct pollfd){ keeper->ours[TASK_REPORT_FD], reports, 0 };
	watches[WATCH_SIGNALS] = (struct pollfd){ keeper->signals, POLLIN, 0 };
	watches[WATCH_NOTIFY] = (struct pollfd){ keeper->listener, POLLIN, 0 };
	watches[WATCH_SPOUT] = (struct pollfd){ node ? spout_blocked_on(&node->spout) : -1, POLLOUT, 0 };
	if (!keeper->busy && vigil_poll(&keeper->vigil, watches, WATCHES))
		return;
	int until_beat = node ? ms_until(node_wake_at_ms(node)) : -1;
	poll(watches, WATCHES, node && (timeout < 0 || until_beat < timeout) ? until_beat : timeout);
}

static void relay_ready(Keeper *keeper, const struct pollfd watches[WATCHES])
{
	bool ended_output = false;
	for (int fd = 1; fd < TASK_FDS; fd++) {
		bool has_answers = fd == TASK_REPORT_FD && keeper->wiring == WIRING_WORKER;
		if (watches[fd].revents && !(has_answers ? relay_answers(keeper) : relay(keeper, fd)))
			ended_output = true;
	}
	if (ended_output)
		reap(keeper);
}

static void turn(Keeper *keeper)
{
	int timeout = enforce_grace(keeper);
	flush(keeper);
	if (keeper->channel.closed && !keeper->kill_at_ms)
		return;

	struct pollfd watches[WATCHES];
	wait_for_events(keeper, watches, timeout);
	if (watches[WATCH_SPOUT].revents)
		spout_flush(&keeper->node->spout);
	relay_ready(keeper, watches);
	if (watches[WATCH_NOTIFY].revents)
		notify_serve(keeper->listener, keeper->theirs[TASK_REPORT_FD]);
	if (watches[WATCH_SIGNALS].revents)
		read_signal(keeper);
	if (keeper->node && !keeper->channel.closed && !node_has_lease(keeper->node))
		interrupt(keeper, INTERRUPTED_BY_SILENCE);
	if (watches[WATCH_CHANNEL].revents && !keeper->channel.closed)
		read_channel(keeper);
}

static void linger(Keeper *keeper)
{
	int64_t until_ms = now_ms() + keeper->manner.linger_ms;
	struct pollfd signals = { .fd = keeper->signals, .events = POLLIN };
	while (keeper->manner.linger_ms && keeper->busy && !keeper->kill_at_ms &&
	       poll(&signals, 1, ms_until(until_ms)) > 0)
		read_signal(keeper);
}

static bool prepare(Keeper *keeper, uint64_t descriptor_limit)
{
	sigset_t watched;
	self_fill_signals(&watched);
	for (int fd = 0; fd < TASK_FDS; fd++)
		keeper->theirs[fd] = keeper->ours[fd] = -1;
	return (keeper->signals = signalfd(-1, &watched, SFD_CLOEXEC | SFD_NONBLOCK)) >= 0 &&
	       (keeper->null = open("/dev/null", O_RDONLY | O_CLOEXEC)) >= 0 &&
	       (keeper->listener = notify_listen(keeper->notify_variable)) >= 0 &&
	       self_prepare(descriptor_limit);
}

int keeper_serve(const KeeperSetup *setup)
{
	/* Static, so that the outbox takes memory only as far as it is used. */
	static Keeper keeper;
	static Node node;
	keeper.manner = (FrameManner){ .stop_signal = setup->stop_signal, .grace_ms = setup->grace_ms };
	keeper.node = setup->folder ? &node : NULL;
	if (keeper.node && !node_arrive(&node, &keeper.channel, setup))
		return EXIT_BROKEN;
	if (!prepare(&keeper, setup->descriptor_limit)) {
		perror("partrun-keeper: cannot start");
		return EXIT_BROKEN;
	}
	if (keeper.node)
		node_greet(&node);
	while (!keeper.channel.closed || keeper.busy) {
		turn(&keeper);
		if (keeper.channel.closed) {
			linger(&keeper);
			stop(&keeper);
		}
	}
	if (keeper.node) {
		channel_send(&keeper.channel, FRAME_LEAVING, "", 0);
		flush(&keeper);
	}
	return 0;
}
