#include "executor/link.h"

#include "base/fd.h"
#include "executor/outbox.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
	READ_SIZE = 192 * 1024,
};

struct Link {
	Loop *loop;
	Brood *brood;
	pid_t keeper;
	bool direct;
	Watch channel;
	Outbox outbox;
	const LinkEvents *events;
	void *context;

	/* The frame that is coming in. The task's bytes are passed on as they arrive, and the rest gathered.
	 */
	struct {
		FrameHeader header;
		FrameExit exit;
	} frame;
	size_t received;
	bool reading;
	bool closed;
};

/* Takes some of the bytes, and returns how many. */
static size_t take(Link *link, const char *bytes, size_t size)
{
	const FrameHeader *header = &link->frame.header;
	bool in_header = link->received < sizeof *header;
	bool is_exit = !in_header && header->type == FRAME_EXIT;
	size_t goal = in_header ? sizeof *header
		      : is_exit ? sizeof link->frame
				: sizeof *header + header->size;
	size = MIN(size, goal - link->received);
	if (in_header || is_exit)
		memcpy((char *)&link->frame + link->received, bytes, size);
	link->received += size;
	if (in_header)
		return size;

	bool whole = link->received == goal;
	if (whole)
		link->received = 0;
	if (!is_exit)
		link->events->bytes(link->context, (int)header->type, bytes, size);
	else if (whole)
		link->events->exit(link->context, &link->frame.exit);
	return size;
}

/* Returns whether more may be waiting. The link may be closed afterwards, but is not freed. */
static bool receive(Link *link)
{
	char bytes[READ_SIZE];
	ssize_t size = read(link->channel.fd, bytes, sizeof bytes);
	/* The keeper is dying. The brood tells when its task is gone too. */
	if (size == 0 || (size < 0 && errno != EAGAIN))
		loop_close(link->loop, &link->channel);
	link->reading = true;
	for (ssize_t taken = 0; taken < size && !link->closed;)
		taken += (ssize_t)take(link, bytes + taken, (size_t)(size - taken));
	link->reading = false;
	return size > 0 && !link->closed;
}

static void watch(Link *link, bool has_more_to_send)
{
	loop_watch(link->loop, &link->channel, EPOLLIN | (has_more_to_send ? EPOLLOUT : 0));
}

static void channel_ready(void *context, uint32_t events)
{
	Link *link = context;
	if (events & EPOLLOUT)
		watch(link, outbox_flush(&link->outbox, link->channel.fd));
	if (events & ~EPOLLOUT)
		receive(link);
	if (link->closed)
		g_free(link);
}

static void keeper_lost(void *context, int wait_status)
{
	Link *link = context;
	while (link->channel.fd >= 0 && receive(link))
		continue;
	if (link->closed)
		g_free(link);
	else
		link->events->lost(link->context, wait_status);
}

Link *link_open(Loop *loop, Brood *brood, const int given[TASK_FDS], const LinkEvents *events, void *context)
{
	int ends[2];
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
		return NULL;
	Link *link = g_new(Link, 1);
	*link = (Link){
		.loop = loop,
		.brood = brood,
		.direct = given != NULL,
		.channel = { .fd = ends[0], .ready = channel_ready, .context = link },
		.events = events,
		.context = context,
	};
	link->keeper = brood_spawn(brood, ends[1], given, keeper_lost, link);
	fd_close(&ends[1]);
	if (link->keeper < 0) {
		g_free(link);
		fd_close(&ends[0]);
		return NULL;
	}
	fcntl(ends[0], F_SETFL, O_NONBLOCK);
	watch(link, false);
	return link;
}

static void send_bytes(Link *link, const void *bytes, size_t size)
{
	if (link->channel.fd >= 0)
		watch(link, outbox_send(&link->outbox, link->channel.fd, bytes, size));
}

static uint32_t count_strings(const GString *list)
{
	uint32_t count = 0;
	for (const char *at = list->str; at < list->str + list->len; at += strlen(at) + 1)
		count++;
	return count;
}

void link_start(Link *link, const Command *command, const char *input)
{
	if (!input)
		input = "";
	size_t strings = strlen(input) + 1 + command->arguments->len + command->variables->len;
	struct {
		FrameHeader header;
		FrameStart start;
	} head = {
		{ FRAME_START, (uint32_t)(sizeof head.start + strings) },
		{ link->direct, count_strings(command->arguments), count_strings(command->variables) },
	};
	g_autoptr(GString) frame = g_string_sized_new(sizeof head + strings);
	g_string_append_len(frame, (const char *)&head, sizeof head);
	g_string_append_len(frame, input, (gssize)strlen(input) + 1);
	g_string_append_len(frame, command->arguments->str, (gssize)command->arguments->len);
	g_string_append_len(frame, command->variables->str, (gssize)command->variables->len);
	send_bytes(link, frame->str, frame->len);
}

void link_send(Link *link, FrameType type)
{
	send_bytes(link, &(FrameHeader){ .type = type }, sizeof(FrameHeader));
	if (type == FRAME_STOP || type == FRAME_KILL)
		brood_wake(link->brood, link->keeper);
}

void link_close(Link *link)
{
	if (!link)
		return;
	brood_let_go(link->brood, link->keeper);
	loop_close(link->loop, &link->channel);
	outbox_clear(&link->outbox);
	link->closed = true;
	if (!link->reading)
		g_free(link);
}
