#include "executor/pump.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
	READ_SIZE = 64 * 1024,
};

struct Pump {
	Loop *loop;
	Watch source;
	size_t allowance;
	PumpSink sink;
	void *context;
};

/* Watches only a source that has made it wait, since epoll refuses a file. */
static void run(void *context, uint32_t events G_GNUC_UNUSED)
{
	Pump *pump = context;
	char bytes[READ_SIZE];
	while (pump->source.fd >= 0 && pump->allowance > 0) {
		ssize_t size = read(pump->source.fd, bytes, MIN(sizeof bytes, pump->allowance));
		if (size < 0 && errno == EAGAIN) {
			loop_watch(pump->loop, &pump->source, EPOLLIN);
			return;
		}
		if (size <= 0)
			loop_close(pump->loop, &pump->source);
		size_t count = (size_t)MAX(size, 0);
		pump->allowance -= count;
		pump->sink(pump->context, bytes, count);
	}
	loop_watch(pump->loop, &pump->source, 0);
}

Pump *pump_open(Loop *loop, const char *path, PumpSink sink, void *context)
{
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	if (fd < 0)
		return NULL;
	Pump *pump = g_new(Pump, 1);
	*pump = (Pump){ .loop = loop,
			.source = { .fd = fd, .ready = run, .context = pump },
			.sink = sink,
			.context = context };
	return pump;
}

void pump_close(Pump *pump)
{
	if (!pump)
		return;
	loop_close(pump->loop, &pump->source);
	g_free(pump);
}

void pump_allow(Pump *pump, size_t allowance)
{
	pump->allowance = allowance;
	if (!pump->source.events)
		run(pump, 0);
}

size_t pump_waiting(const Pump *pump)
{
	int size = 0;
	ioctl(pump->source.fd, FIONREAD, &size);
	return (size_t)size;
}
