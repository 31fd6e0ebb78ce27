#include "keeper/node.h"

#include "keeper/basics.h"
#include "keeper/tree.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
	BEATS_PER_LEASE = 6,
	FOREWARNING_SECONDS = 1,
};

static const char *node_name(void)
{
	static char host[HOST_NAME_MAX + 1];
	const char *name = getenv("SLURMD_NODENAME");
	if (name)
		return name;
	gethostname(host, sizeof host - 1);
	return host;
}

static bool complain(const char *what, const char *object)
{
	fprintf(stderr, "partrun-keeper on %s: %s%s: %s\n", node_name(), what, object, strerror(errno));
	return false;
}

static void reset_signals(void)
{
	sigset_t all;
	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	for (int number = 1; number < NSIG; number++)
		signal(number, SIG_DFL);
}

/* Slurm's plugins may pass some on, which are not for the tasks. */
static bool close_inherited(void)
{
	DIR *open_ones = opendir("/proc/self/fd");
	if (!open_ones)
		return false;
	for (const struct dirent *entry; (entry = readdir(open_ones));) {
		int fd = (int)strtol(entry->d_name, NULL, 10);
		if (fd > STDERR_FILENO && fd != dirfd(open_ones))
			close(fd);
	}
	closedir(open_ones);
	return true;
}

bool node_arrive(Node *node, Channel *channel, const KeeperSetup *setup)
{
	*node = (Node){ .channel = channel, .lease_ms = setup->lease_ms, .share_owner = getpid() };
	channel->mask = (char)NODE_MASK;
	reset_signals();
	/* It names the socket of the keeper that runs srun. */
	unsetenv(NOTIFY_VARIABLE);
	/* Where Slurm finds no such folder, it carries on in /tmp. */
	if (chdir(setup->folder) < 0)
		return complain("cannot enter the run's folder ", setup->folder);
	const char *obstacle = tree_obstacle();
	if (obstacle) {
		fprintf(stderr, "partrun-keeper on %s: %s\n", node_name(), obstacle);
		return false;
	}
	/* There is no lock here, but its number must be in use. A share with no name cannot be left behind.
	 */
	if (!close_inherited() || open("/dev/null", O_RDONLY | O_CLOEXEC) != KEEPER_LOCK_FD ||
	    (node->share = memfd_create("share", MFD_CLOEXEC)) < 0 ||
	    fcntl(STDOUT_FILENO, F_SETFL, O_NONBLOCK) < 0 || !anchor_drop(&node->anchor, setup))
		return complain("cannot start", "");
	return true;
}

static void renew_lease(Node *node, int64_t from_ms)
{
	node->lease_ends_at_ms = node->channel->waits_until_ms = from_ms + node->lease_ms;
}

void node_greet(Node *node)
{
	node->last_beat.sent_at_ms = now_ms();
	renew_lease(node, node->last_beat.sent_at_ms);
	dprintf(STDOUT_FILENO, "\n" KEEPER_GREETING PARTRUN_VERSION " /proc/%d/fd/%d %s\n", node->share_owner,
		node->share, node_name());
}

static bool keep_share(const Node *node, const char *bytes, size_t size)
{
	ssize_t written = ftruncate(node->share, 0);
	for (size_t at = 0; at < size && written >= 0; at += (size_t)written)
		written = pwrite(node->share, bytes + at, size - at, (off_t)at);
	return written >= 0 || complain("cannot keep the share", "");
}

bool node_take(Node *node, const FrameHeader *header, const char *payload)
{
	node->awaits_main = node->awaits_main && header->type == FRAME_BEAT;
	if (header->type == FRAME_SHARE)
		return keep_share(node, payload, header->size);
	if (header->type == FRAME_INPUT)
		return spout_add(&node->spout, payload, header->size) ||
		       complain("cannot keep the input", "");
	if (header->type == FRAME_INPUT_END) {
		spout_end(&node->spout);
	} else {
		FrameBeat beat;
		memcpy(&beat, payload, sizeof beat);
		node->owes_reply = !beat.is_reply;
		/* Until main has heard a beat, it has none to send back. */
		if (beat.sent_at_ms)
			renew_lease(node, beat.sent_at_ms);
	}
	return true;
}

/* srun's socket holds a small write back until the last is acknowledged, which takes 40 ms unless there is a
 * reply. That write may be the rest of a frame, or the next task. */
void node_heard(Node *node)
{
	node->owes_beat = node->channel->taken < node->channel->received;
	node->owes_reply = node->owes_reply && node->awaits_main;
}

/* Slurm ends a job with CONT and then TERM to each of its processes, so the task may get TERM first. */
bool node_is_being_ended(void)
{
	sigset_t signals;
	sigemptyset(&signals);
	sigaddset(&signals, SIGCONT);
	sigaddset(&signals, SIGTERM);
	int first = sigtimedwait(&signals, NULL, &(struct timespec){ 0 });
	if (first != SIGCONT)
		return first == SIGTERM;
	sigdelset(&signals, SIGCONT);
	return sigtimedwait(&signals, NULL, &(struct timespec){ FOREWARNING_SECONDS, 0 }) == SIGTERM;
}

void node_end_task(Node *node)
{
	spout_close(&node->spout);
	node->awaits_main = true;
}

bool node_has_lease(const Node *node)
{
	return now_ms() < node->lease_ends_at_ms;
}

static int64_t next_beat_at_ms(const Node *node)
{
	return node->last_beat.sent_at_ms + node->lease_ms / BEATS_PER_LEASE;
}

void node_beat(Node *node)
{
	int64_t now = now_ms();
	bool is_due = node->owes_beat || node->channel->has_news || now >= next_beat_at_ms(node) ||
		      node->spout.taken - node->last_beat.input_taken >= INPUT_RECEIPT_SIZE;
	if (!is_due && !node->owes_reply)
		return;
	FrameBeat beat = { now, node->spout.taken, !is_due };
	if (is_due)
		node->last_beat = beat;
	char line[sizeof beat + 1] = { [sizeof beat] = (char)('\n' ^ NODE_MASK) };
	memcpy(line, &beat, sizeof beat);
	channel_send(node->channel, FRAME_BEAT, line, sizeof line);
	node->owes_beat = node->owes_reply = node->channel->has_news = false;
}

int64_t node_wake_at_ms(const Node *node)
{
	int64_t beat = next_beat_at_ms(node);
	return node->channel->closed || beat < node->lease_ends_at_ms ? beat : node->lease_ends_at_ms;
}

/* Of all reports, only `done` and `failed` start with these letters. */
bool node_sees_answer(Node *node, const char *bytes, size_t size)
{
	bool seen = false;
	for (const char *at = bytes; at < bytes + size; at++) {
		if (!node->initial && !isspace((unsigned char)*at))
			node->initial = (char)tolower((unsigned char)*at);
		seen = seen || node->initial == 'd' || node->initial == 'f';
		if (*at == '\n')
			node->initial = 0;
	}
	node->awaits_main = node->awaits_main || seen;
	return seen;
}

pid_t node_fork_successor(const Node *node)
{
	pid_t successor = anchor_fork_successor(&node->anchor);
	if (successor < 0)
		complain("cannot go on", "");
	return successor;
}
