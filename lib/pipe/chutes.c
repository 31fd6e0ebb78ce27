#include "pipe/chutes.h"

#include "base/fd.h"
#include "pipe/backlog.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
	/* A user's pipes may hold 64 MiB in all, after which each new one is tiny. */
	PIPES_BYTES = 16 << 20,
	LARGEST_PIPE = 1 << 20,
	USUAL_PIPE = 64 * 1024,
	BUFFERS_BYTES = 4 << 20,
	LARGEST_BUFFER = 256 * 1024,
	PAGE_BYTES = 4096,
	/* Rows wait for company in a buffer about so long. */
	LINGER_MS = 10,
};

enum {
	WATCH_WAKE,
	WATCH_INPUT,
	WATCH_CHUTES,
};

typedef struct {
	/* The dealer's. What waits is the backlog, the buffer from `sent` to `filled`, and then `spliced`
	 * bytes of the file. */
	char *buffer;
	size_t filled;
	size_t capacity; /* 0 unless it is open and has a reader */
	ChuteTotals totals;
	size_t sent;
	size_t spliced;
	loff_t offset;
	Backlog backlog;
	int inlet;
	bool is_dropping;

	/* Shared. */
	atomic_int outlet;
	_Atomic int64_t written;
	atomic_bool is_queued;
	atomic_bool is_abandoned;
	atomic_bool has_missed;
	atomic_bool is_finished;
	atomic_bool has_unended_row;
} Chute;

struct Chutes {
	uint32_t count;
	int news;
	int wake;
	atomic_bool is_interrupted;

	/* The dealer's. */
	GString *header;
	Shelf shelf;
	int file;
	uint32_t turn;
	uint32_t dropping; /* chutes that have begun to, and have missed nothing yet */
	Chute *latest;     /* which got the last row so far */
	int64_t flush_at;
	struct pollfd *watches;

	Chute all[];
};

Chutes *chutes_new(uint32_t count, const char *shelf_path, GError **error)
{
	Chutes *chutes = g_malloc0(sizeof *chutes + count * sizeof(Chute));
	chutes->count = count;
	chutes->header = g_string_new(NULL);
	chutes->shelf = (Shelf){ .path = g_strdup(shelf_path), .fd = -1 };
	chutes->watches = g_new(struct pollfd, WATCH_CHUTES + count);
	for (Chute *chute = chutes->all; chute < chutes->all + count; chute++)
		chute->outlet = chute->inlet = -1;
	chutes->news = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	chutes->wake = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (chutes->news >= 0 && chutes->wake >= 0)
		return chutes;
	error_set_errno(error, ERROR_SYSTEM, "cannot start to deal rows");
	chutes_free(chutes);
	return NULL;
}

void chutes_free(Chutes *chutes)
{
	if (!chutes)
		return;
	for (Chute *chute = chutes->all; chute < chutes->all + chutes->count; chute++) {
		fd_close(&chute->inlet);
		fd_close(&(int){ chute->outlet });
		g_free(chute->buffer);
		backlog_clear(&chute->backlog, &chutes->shelf);
	}
	fd_close(&chutes->shelf.fd);
	g_free(chutes->shelf.path);
	fd_close(&chutes->news);
	fd_close(&chutes->wake);
	g_string_free(chutes->header, true);
	g_free(chutes->watches);
	g_free(chutes);
}

void chutes_set_header(Chutes *chutes, Span header)
{
	g_string_append_len(chutes->header, header.text, (gssize)header.length);
}

void chutes_announce(Chutes *chutes)
{
	eventfd_write(chutes->news, 1);
}

static bool is_behind(const Chute *chute)
{
	return chute->filled > 0 || chute->spliced > 0 || !backlog_is_empty(&chute->backlog);
}

static void miss(Chutes *chutes, Chute *chute)
{
	if (chute->has_missed)
		return;
	chute->has_missed = true;
	chutes->dropping--;
	chutes_announce(chutes);
}

/* Returns whether to go on. */
static bool heed_watcher(Chutes *chutes)
{
	eventfd_read(chutes->wake, &(eventfd_t){ 0 });
	for (Chute *chute = chutes->all; chute < chutes->all + chutes->count; chute++) {
		if (chute->is_dropping || !chute->is_abandoned)
			continue;
		chute->is_dropping = true;
		chutes->dropping++;
		if (is_behind(chute))
			miss(chutes, chute);
		chute->capacity = chute->filled = chute->sent = chute->spliced = 0;
		backlog_clear(&chute->backlog, &chutes->shelf);
	}
	chutes_announce(chutes);
	return !chutes->is_interrupted;
}

/* Adds what a write or a splice took. A full pipe takes nothing, and is no failure. */
static bool count_sent(Chute *chute, ssize_t result, size_t *sent, GError **error)
{
	if (result < 0)
		return errno == EAGAIN || error_set_errno(error, ERROR_SYSTEM, "cannot pass rows on");
	*sent += (size_t)result;
	chute->written += result;
	return true;
}

static bool push_backlog(Chutes *chutes, Chute *chute, GError **error)
{
	char bytes[USUAL_PIPE];
	for (size_t size = 0, sent = 0; sent == size && !backlog_is_empty(&chute->backlog);) {
		size = sizeof bytes;
		sent = 0;
		if (!backlog_peek(&chute->backlog, &chutes->shelf, bytes, &size, error) ||
		    !count_sent(chute, write(chute->inlet, bytes, size), &sent, error))
			return false;
		backlog_drop(&chute->backlog, &chutes->shelf, sent);
	}
	return true;
}

/* Sends as much as the pipe takes now. */
static bool push(Chutes *chutes, Chute *chute, GError **error)
{
	if (!push_backlog(chutes, chute, error))
		return false;
	if (!backlog_is_empty(&chute->backlog))
		return true;
	if (chute->filled > 0 &&
	    !count_sent(chute, write(chute->inlet, chute->buffer + chute->sent, chute->filled - chute->sent),
			&chute->sent, error))
		return false;
	if (chute->sent < chute->filled)
		return true;
	chute->sent = chute->filled = 0;
	if (chute->spliced == 0)
		return true;
	size_t moved = 0;
	ssize_t result =
		splice(chutes->file, &chute->offset, chute->inlet, NULL, chute->spliced, SPLICE_F_NONBLOCK);
	if (result == 0)
		return error_set(error, ERROR_INPUT, "the input was cut short while it was being read");
	bool is_sound = count_sent(chute, result, &moved, error);
	chute->spliced -= moved;
	return is_sound;
}

/* Waits once, for the watcher, the input unless that is -1, and perhaps the chutes that are behind. */
static bool turn(Chutes *chutes, int input, bool with_chutes, int timeout_ms, GError **error)
{
	struct pollfd *watches = chutes->watches;
	uint32_t count = with_chutes ? chutes->count : 0;
	watches[WATCH_WAKE] = (struct pollfd){ .fd = chutes->wake, .events = POLLIN };
	watches[WATCH_INPUT] = (struct pollfd){ .fd = input, .events = POLLIN };
	for (uint32_t i = 0; i < count; i++)
		watches[WATCH_CHUTES + i] =
			(struct pollfd){ .fd = is_behind(&chutes->all[i]) ? chutes->all[i].inlet : -1,
					 .events = POLLOUT };
	if (poll(watches, WATCH_CHUTES + count, timeout_ms) < 0 && errno != EINTR)
		return error_set_errno(error, ERROR_SYSTEM, "cannot wait for the children to read");
	for (uint32_t i = 0; i < count; i++)
		if (watches[WATCH_CHUTES + i].revents && !push(chutes, &chutes->all[i], error))
			return false;
	return !watches[WATCH_WAKE].revents || heed_watcher(chutes);
}

/* Empties a full buffer: into the pipe if that takes it now or `may_wait`, and otherwise into the backlog. */
static bool make_room(Chutes *chutes, Chute *chute, bool may_wait, GError **error)
{
	if ((may_wait || backlog_is_empty(&chute->backlog)) && !push(chutes, chute, error))
		return false;
	while (may_wait && is_behind(chute))
		if (!turn(chutes, -1, true, -1, error))
			return false;
	Span left = { chute->buffer + chute->sent, chute->filled - chute->sent };
	chute->sent = chute->filled = 0;
	return left.length == 0 || backlog_add(&chute->backlog, &chutes->shelf, left, error);
}

static bool append(Chutes *chutes, Chute *chute, Span bytes, bool may_wait, GError **error)
{
	while (bytes.length > 0 && !chute->is_dropping) {
		size_t size = MIN(bytes.length, chute->capacity - chute->filled);
		memcpy(chute->buffer + chute->filled, bytes.text, size);
		chute->filled += size;
		bytes = (Span){ bytes.text + size, bytes.length - size };
		if (bytes.length > 0 && !make_room(chutes, chute, may_wait, error))
			return false;
	}
	if (bytes.length > 0)
		miss(chutes, chute);
	return true;
}

static bool ensure_open(Chutes *chutes, Chute *chute, GError **error)
{
	if (chute->buffer)
		return true;
	int ends[2];
	if (pipe2(ends, O_CLOEXEC) < 0)
		return error_set_errno(error, ERROR_SYSTEM, "cannot make a pipe for a child's rows");
	chute->inlet = ends[1];
	fcntl(chute->inlet, F_SETFL, O_NONBLOCK);
	/* The kernel would round it up. */
	int pipe_bytes = 1 << (g_bit_storage(PIPES_BYTES / chutes->count) - 1);
	if (pipe_bytes > USUAL_PIPE)
		fcntl(chute->inlet, F_SETPIPE_SZ, MIN(pipe_bytes, LARGEST_PIPE));
	chute->capacity =
		CLAMP(BUFFERS_BYTES / chutes->count / PAGE_BYTES * PAGE_BYTES, PAGE_BYTES, LARGEST_BUFFER);
	chute->buffer = g_malloc(chute->capacity);
	chute->outlet = ends[0];
	chutes_announce(chutes);
	return append(chutes, chute, (Span){ chutes->header->str, chutes->header->len }, false, error);
}

bool chutes_route(Chutes *chutes, const char *text, const Route *routes, size_t count, GError **error)
{
	size_t start = 0;
	for (const Route *route = routes; route < routes + count; start = route++->end) {
		Chute *chute = &chutes->all[route->chute];
		size_t size = route->end - start, filled = chute->filled;
		chute->totals.rows++;
		chute->totals.bytes += (int64_t)size;
		if (filled + size <= chute->capacity) {
			chute->filled = filled + size;
			memcpy(chute->buffer + filled, text + start, size);
		} else if (!ensure_open(chutes, chute, error) ||
			   !append(chutes, chute, (Span){ text + start, size }, !chute->is_queued, error)) {
			return false;
		}
	}
	if (count > 0)
		chutes->latest = &chutes->all[routes[count - 1].chute];
	return true;
}

static Chute *next_free(Chutes *chutes)
{
	for (uint32_t tried = 0; tried < chutes->count; tried++) {
		Chute *chute = &chutes->all[chutes->turn];
		chutes->turn = (chutes->turn + 1) % chutes->count;
		if (!chute->is_dropping && !is_behind(chute))
			return chute;
	}
	return NULL;
}

static bool send_block(Chutes *chutes, Chute *chute, const Block *block, GError **error)
{
	if (block->file >= 0 && !chute->is_dropping) {
		chutes->file = block->file;
		chute->offset = block->offset;
		chute->spliced = block->bytes.length;
		return push(chutes, chute, error);
	}
	size_t sent = 0;
	if (!is_behind(chute) && !chute->is_dropping &&
	    !count_sent(chute, write(chute->inlet, block->bytes.text, block->bytes.length), &sent, error))
		return false;
	return append(chutes, chute, (Span){ block->bytes.text + sent, block->bytes.length - sent }, false,
		      error);
}

bool chutes_give(Chutes *chutes, const Block *block, GError **error)
{
	Chute *chute;
	for (;;) {
		/* A child that has left before this block has not read the input to its end, whoever gets it.
		 */
		for (uint32_t i = 0; chutes->dropping > 0 && i < chutes->count; i++)
			if (chutes->all[i].is_dropping)
				miss(chutes, &chutes->all[i]);
		if ((chute = next_free(chutes)))
			break;
		if (!turn(chutes, -1, true, -1, error))
			return false;
	}
	chutes->latest = chute;
	chute->totals.rows += (int64_t)block->rows;
	chute->totals.bytes += (int64_t)block->bytes.length;
	return ensure_open(chutes, chute, error) && send_block(chutes, chute, block, error);
}

bool chutes_await(Chutes *chutes, int fd, int patience_ms, bool *is_ready, GError **error)
{
	int64_t now = g_get_monotonic_time() / G_TIME_SPAN_MILLISECOND;
	int64_t until = patience_ms < 0 ? INT64_MAX : now + patience_ms;
	do {
		bool flushes = now >= chutes->flush_at;
		int64_t wake_at = flushes ? until : MIN(until, chutes->flush_at);
		if (!turn(chutes, fd, flushes, wake_at == INT64_MAX ? -1 : (int)(wake_at - now), error))
			return false;
		now = g_get_monotonic_time() / G_TIME_SPAN_MILLISECOND;
		*is_ready = chutes->watches[WATCH_INPUT].revents != 0;
		if (flushes && *is_ready)
			chutes->flush_at = now + LINGER_MS;
	} while (!*is_ready && now < until);
	return true;
}

bool chutes_finish(Chutes *chutes, bool is_unended, GError **error)
{
	if (chutes->latest)
		chutes->latest->has_unended_row = is_unended;
	for (;;) {
		bool is_any_behind = false;
		for (Chute *chute = chutes->all; chute < chutes->all + chutes->count; chute++) {
			is_any_behind |= is_behind(chute);
			if (is_behind(chute) || chute->inlet < 0)
				continue;
			chute->is_finished = true;
			fd_close(&chute->inlet);
			chutes_announce(chutes);
		}
		if (!is_any_behind)
			return true;
		if (!turn(chutes, -1, true, -1, error))
			return false;
	}
}

int chutes_news(const Chutes *chutes)
{
	return chutes->news;
}

void chutes_interrupt(Chutes *chutes)
{
	chutes->is_interrupted = true;
	eventfd_write(chutes->wake, 1);
}

int chute_outlet(const Chutes *chutes, uint32_t chute)
{
	return chutes->all[chute].outlet;
}

static int bytes_in_pipe(const Chute *chute)
{
	int bytes = 0;
	ioctl(chute->outlet, FIONREAD, &bytes);
	return bytes;
}

int64_t chute_consumed(const Chutes *chutes, uint32_t chute)
{
	const Chute *own = &chutes->all[chute];
	int unread = bytes_in_pipe(own);
	return unread == 0 && !own->is_finished ? -1 : MAX(own->written - unread, 0);
}

bool chute_is_finished(const Chutes *chutes, uint32_t chute)
{
	return chutes->all[chute].is_finished;
}

bool chute_has_unended_row(const Chutes *chutes, uint32_t chute)
{
	return chutes->all[chute].has_unended_row;
}

void chute_set_queued(Chutes *chutes, uint32_t chute, bool is_queued)
{
	chutes->all[chute].is_queued = is_queued;
}

void chute_abandon(Chutes *chutes, uint32_t chute)
{
	if (!atomic_exchange(&chutes->all[chute].is_abandoned, true))
		eventfd_write(chutes->wake, 1);
}

Fate chute_fate(const Chutes *chutes, uint32_t chute)
{
	const Chute *own = &chutes->all[chute];
	/* Read first: after it, nothing more is written or missed. */
	bool is_finished = own->is_finished;
	if (own->has_missed || bytes_in_pipe(own) > 0)
		return FATE_UNREAD;
	return is_finished ? FATE_ALL_READ : FATE_UNDECIDED;
}

ChuteTotals chute_totals(const Chutes *chutes, uint32_t chute)
{
	return chutes->all[chute].totals;
}
