#include "source/inlet.h"

#include "base/fd.h"
#include "dimension/stream.h"
#include "loop/shuttle.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum {
	READ_SIZE = 64 * 1024,
};

struct Inlet {
	Shuttle *shuttle;
	ElementStream *stream;
	Batcher *batcher;
	InletProgress progress;
	void *context;
	bool reading;
	bool over;

	/* The shuttle's load. */
	size_t size;
	bool at_end;
	int cause;
	char bytes[READ_SIZE];
};

static void load(void *context)
{
	Inlet *inlet = context;
	inlet->size = 0;
	inlet->cause = 0;
}

/* Reads on while there is more, so that a short list's end is known, and stored, with its first tasks. */
static void work(void *context)
{
	Inlet *inlet = context;
	ssize_t size;
	do {
		size = fd_read_some(STDIN_FILENO, inlet->bytes + inlet->size, READ_SIZE - inlet->size);
		inlet->size += (size_t)MAX(size, 0);
	} while (size > 0 && inlet->size < READ_SIZE && poll(&(struct pollfd){ .events = POLLIN }, 1, 0) > 0);
	inlet->at_end = size == 0;
	inlet->cause = size < 0 && errno != EINTR ? errno : 0;
}

static bool digest(Inlet *inlet, GError **error)
{
	if (!element_stream_feed(inlet->stream, inlet->bytes, inlet->size, error))
		return false;
	errno = inlet->cause;
	if (inlet->cause)
		return error_set_errno(error, ERROR_INPUT, "cannot read standard input");
	if (inlet->at_end && !element_stream_end(inlet->stream, error))
		return false;
	if (inlet->at_end)
		batcher_flush(inlet->batcher);
	return true;
}

static void unload(void *context)
{
	Inlet *inlet = context;
	if (inlet->over)
		return;
	g_autoptr(GError) error = NULL;
	inlet->reading = false;
	inlet->over = !digest(inlet, &error) || inlet->at_end;
	inlet->progress(inlet->context, inlet->over && !error, error);
}

Inlet *inlet_new(Loop *loop, const DimensionSpec *spec, Batcher *batcher, InletProgress progress,
		 void *context, GError **error)
{
	static const ShuttleRoute route = { .load = load, .work = work, .unload = unload };
	Inlet *inlet = g_new0(Inlet, 1);
	inlet->shuttle = shuttle_new(loop, &route, inlet, error);
	if (!inlet->shuttle) {
		g_free(inlet);
		return NULL;
	}
	inlet->stream = element_stream_new(spec, "standard input", batcher_add, batcher);
	inlet->batcher = batcher;
	inlet->progress = progress;
	inlet->context = context;
	return inlet;
}

void inlet_pull(Inlet *inlet)
{
	if (inlet->reading || inlet->over)
		return;
	inlet->reading = true;
	shuttle_hurry(inlet->shuttle);
}

void inlet_free(Inlet *inlet)
{
	if (!inlet)
		return;
	inlet->over = true;
	shuttle_recall(inlet->shuttle);
	shuttle_free(inlet->shuttle);
	element_stream_free(inlet->stream);
	g_free(inlet);
}
