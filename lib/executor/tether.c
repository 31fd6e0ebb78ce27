#include "executor/tether.h"

#include "base/fd.h"
#include "executor/frames.h"
#include "executor/outbox.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
	READ_SIZE = 192 * 1024,
};

struct Tether {
	Loop *loop;
	Brood *brood;
	pid_t keeper;
	bool direct;
	Watch channel;
	Outbox outbox;
	const TetherEvents *events;
	void *context;
	FrameReader reader;
	bool reading;
	bool closed;
};

static void take(Tether *tether, const char *bytes, size_t size)
{
	Frame frame;
	while (!tether->closed && frame_reader_next(&tether->reader, &bytes, &size, &frame)) {
		if (frame.type == FRAME_EXIT && frame.payload->exit.survivor)
			brood_disown(tether->brood, tether->keeper);
		if (frame.type == FRAME_EXIT)
			tether->events->exit(tether->context, &frame.payload->exit);
		else
			tether->events->bytes(tether->context, (int)frame.type, frame.bytes, frame.size);
	}
}

/* Returns whether more may be waiting. The tether may be closed afterwards, but is not freed. */
static bool receive(Tether *tether)
{
	char bytes[READ_SIZE];
	ssize_t size = read(tether->channel.fd, bytes, sizeof bytes);
	/* The keeper is dying. The brood tells when its task is gone too. */
	if (size == 0 || (size < 0 && errno != EAGAIN))
		loop_close(tether->loop, &tether->channel);
	tether->reading = true;
	if (size > 0)
		take(tether, bytes, (size_t)size);
	tether->reading = false;
	return size > 0 && !tether->closed;
}

static void watch(Tether *tether, bool has_more_to_send)
{
	loop_watch(tether->loop, &tether->channel, EPOLLIN | (has_more_to_send ? EPOLLOUT : 0));
}

static void channel_ready(void *context, uint32_t events)
{
	Tether *tether = context;
	if (events & EPOLLOUT)
		watch(tether, outbox_flush(&tether->outbox, tether->channel.fd));
	if (events & ~EPOLLOUT)
		receive(tether);
	if (tether->closed)
		g_free(tether);
}

static void keeper_lost(void *context, int wait_status, pid_t survivor)
{
	Tether *tether = context;
	while (tether->channel.fd >= 0 && receive(tether))
		continue;
	if (tether->closed)
		g_free(tether);
	else if (survivor)
		tether->events->exit(tether->context, &(FrameExit){ .survivor = survivor });
	else
		tether->events->lost(tether->context, wait_status);
}

static Tether *open_giving(Loop *loop, Brood *brood, Dowry dowry, const TetherEvents *events, void *context)
{
	int ends[2];
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
		return NULL;
	Tether *tether = g_new(Tether, 1);
	*tether = (Tether){
		.loop = loop,
		.brood = brood,
		.direct = dowry.given != NULL,
		.channel = { .fd = ends[0], .ready = channel_ready, .context = tether },
		.events = events,
		.context = context,
	};
	tether->keeper = brood_spawn(brood, ends[1], dowry, keeper_lost, tether);
	fd_close(&ends[1]);
	if (tether->keeper < 0) {
		g_free(tether);
		fd_close(&ends[0]);
		return NULL;
	}
	fcntl(ends[0], F_SETFL, O_NONBLOCK);
	watch(tether, false);
	return tether;
}

Tether *tether_open(Loop *loop, Brood *brood, const TetherEvents *events, void *context)
{
	return open_giving(loop, brood, (Dowry){ 0 }, events, context);
}

Tether *tether_open_piped(Loop *loop, Brood *brood, char **environment, const TetherEvents *events,
			  const PipesEvents *pipes_events, void *context, Pipes **pipes)
{
	int given[TASK_FDS];
	*pipes = pipes_new(loop, given, pipes_events, context);
	Tether *tether =
		*pipes ? open_giving(loop, brood, (Dowry){ given, environment }, events, context) : NULL;
	for (int fd = 0; fd < TASK_FDS; fd++)
		fd_close(&given[fd]);
	if (!tether)
		g_clear_pointer(pipes, pipes_free);
	return tether;
}

static void send_bytes(Tether *tether, const void *bytes, size_t size)
{
	if (tether->channel.fd >= 0)
		watch(tether, outbox_send(&tether->outbox, tether->channel.fd, bytes, size));
}

void tether_start(Tether *tether, const Command *command, const char *input, bool is_guarded)
{
	g_autoptr(GString) frame =
		g_string_sized_new(command->arguments->len + command->variables->len + 256);
	Wiring wiring = tether->direct ? WIRING_DIRECT : is_guarded ? WIRING_GUARDED : WIRING_RELAYED;
	frames_append_start(frame, wiring, command, input);
	send_bytes(tether, frame->str, frame->len);
}

void tether_set_manner(Tether *tether, FrameManner manner)
{
	g_autoptr(GString) frame = g_string_new(NULL);
	frames_append(frame, FRAME_MANNER, &manner, sizeof manner);
	send_bytes(tether, frame->str, frame->len);
}

void tether_send(Tether *tether, FrameType type)
{
	send_bytes(tether, &(FrameHeader){ .type = type }, sizeof(FrameHeader));
	if (type == FRAME_STOP || type == FRAME_KILL)
		brood_wake(tether->brood, tether->keeper);
}

void tether_close(Tether *tether)
{
	if (!tether)
		return;
	brood_let_go(tether->brood, tether->keeper);
	loop_close(tether->loop, &tether->channel);
	outbox_clear(&tether->outbox);
	tether->closed = true;
	if (!tether->reading)
		g_free(tether);
}
