#include "executor/pipes.h"

#include "base/fd.h"
#include "executor/outbox.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
	READ_SIZE = 64 * 1024,
};

typedef struct {
	Watch watch;
	Pipes *pipes;
	int number; /* the worker's descriptor */
	bool wanted;
} End;

struct Pipes {
	Loop *loop;
	End ends[TASK_FDS];
	Outbox input;
	const PipesEvents *events;
	void *context;
};

/* Returns whether more may be waiting. */
static bool read_end(End *end)
{
	if (end->watch.fd < 0)
		return false;
	char bytes[READ_SIZE];
	ssize_t size = read(end->watch.fd, bytes, sizeof bytes);
	if (size == 0)
		loop_close(end->pipes->loop, &end->watch);
	if (size > 0)
		end->pipes->events->bytes(end->pipes->context, end->number, bytes, (size_t)size);
	return size == READ_SIZE;
}

static void readable(void *context, uint32_t events G_GNUC_UNUSED)
{
	End *end = context;
	/* Only now, since a worker is idle for a moment between any two elements. */
	if (!end->wanted) {
		loop_watch(end->pipes->loop, &end->watch, 0);
		return;
	}
	read_end(end);
	end->pipes->events->read(end->pipes->context);
}

static void watch_input(Pipes *pipes, bool has_more)
{
	loop_watch(pipes->loop, &pipes->ends[STDIN_FILENO].watch, has_more ? EPOLLOUT : 0);
}

static void writable(void *context, uint32_t events G_GNUC_UNUSED)
{
	End *end = context;
	watch_input(end->pipes, outbox_flush(&end->pipes->input, end->watch.fd));
}

Pipes *pipes_new(Loop *loop, int theirs[TASK_FDS], const PipesEvents *events, void *context)
{
	Pipes *pipes = g_new(Pipes, 1);
	*pipes = (Pipes){ .loop = loop, .events = events, .context = context };
	bool opened = true;
	for (int fd = 0; fd < TASK_FDS; fd++) {
		int pair[2] = { -1, -1 };
		opened = opened && pipe2(pair, O_CLOEXEC) == 0;
		bool is_input = fd == STDIN_FILENO;
		End *end = &pipes->ends[fd];
		*end = (End){
			.watch = { .fd = pair[is_input],
				   .ready = is_input ? writable : readable,
				   .context = end },
			.pipes = pipes,
			.number = fd,
		};
		theirs[fd] = pair[!is_input];
		if (opened)
			fcntl(end->watch.fd, F_SETFL, O_NONBLOCK);
	}
	if (!opened)
		g_clear_pointer(&pipes, pipes_free);
	return pipes;
}

void pipes_free(Pipes *pipes)
{
	if (!pipes)
		return;
	for (int fd = 0; fd < TASK_FDS; fd++)
		loop_close(pipes->loop, &pipes->ends[fd].watch);
	outbox_clear(&pipes->input);
	g_free(pipes);
}

void pipes_write(Pipes *pipes, const char *bytes, size_t size)
{
	watch_input(pipes, outbox_send(&pipes->input, pipes->ends[STDIN_FILENO].watch.fd, bytes, size));
}

void pipes_end_input(Pipes *pipes)
{
	loop_close(pipes->loop, &pipes->ends[STDIN_FILENO].watch);
}

size_t pipes_unread(const Pipes *pipes)
{
	int size = 0;
	ioctl(pipes->ends[STDIN_FILENO].watch.fd, FIONREAD, &size);
	const Outbox *input = &pipes->input;
	return (size_t)size + input->dropped + (input->waiting ? input->waiting->len - input->sent : 0);
}

void pipes_listen(Pipes *pipes, bool output, bool reports)
{
	for (int fd = 1; fd < TASK_FDS; fd++) {
		End *end = &pipes->ends[fd];
		end->wanted = fd == TASK_REPORT_FD ? reports : output;
		if (end->wanted && end->watch.fd >= 0)
			loop_watch(pipes->loop, &end->watch, EPOLLIN);
	}
}

void pipes_drain(Pipes *pipes, int last_fd)
{
	for (int fd = 1; fd <= last_fd; fd++)
		for (int reads = 0; reads < TASK_DRAIN_READS && read_end(&pipes->ends[fd]); reads++)
			continue;
}

bool pipes_are_held(const Pipes *pipes)
{
	return pipes->ends[STDOUT_FILENO].watch.fd >= 0 || pipes->ends[STDERR_FILENO].watch.fd >= 0;
}
