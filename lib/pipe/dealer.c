#include "pipe/dealer.h"

#include "dimension/refusal.h"
#include "pipe/hopper.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

enum {
	/* For the rest of a long row, before it is searched again from its start. */
	ROW_PATIENCE_MS = 20,
	/* For a header below what has come, before the column is called unknown. */
	HEADER_PATIENCE_MS = 1000,
	BLOCK_BYTES = 2 * READ_BYTES,
};

struct Dealer {
	Layout layout;
	Chutes *chutes;
	Hopper hopper;
	int64_t rows;   /* that were taken */
	size_t seen;    /* bytes that were read */
	char last_byte; /* that was taken */
	pthread_t thread;

	atomic_bool has_ended; /* hands the next two to the watcher */
	DealerOutcome outcome;
	GError *error;

	Splitter splitter;
};

/* Reads once if anything comes in time, and then on until an unfinished long row has doubled: searching that
 * after every read would take quadratic time. */
static bool read_more(Dealer *dealer, int patience_ms, bool *has_come)
{
	Hopper *hopper = &dealer->hopper;
	size_t before = hopper->held.length;
	size_t most = hopper->is_file && !dealer->splitter.dialect.column ? BLOCK_BYTES : READ_BYTES;
	bool is_ready;
	*has_come = false;
	do {
		if (!chutes_await(dealer->chutes, hopper->fd, *has_come ? ROW_PATIENCE_MS : patience_ms,
				  &is_ready, &dealer->error) ||
		    (is_ready && !hopper_read(hopper, most, &dealer->error)))
			return false;
		*has_come |= is_ready;
	} while (is_ready && before > READ_BYTES && hopper->held.length < 2 * before && !hopper->ended &&
		 !hopper_is_full(hopper));
	dealer->seen += hopper->held.length - before;
	return true;
}

static void take(Dealer *dealer, size_t size, size_t rows)
{
	if (size > 0)
		dealer->last_byte = dealer->hopper.held.text[size - 1];
	dealer->hopper.held.text += size;
	dealer->hopper.held.length -= size;
	dealer->rows += (int64_t)rows;
}

static void adopt_head(Dealer *dealer, const Head *head)
{
	dealer->splitter.dialect = head->dialect;
	dealer->outcome.rows_above = head->rows_above;
	chutes_set_header(dealer->chutes, head->header);
	take(dealer, (size_t)(head->header.text + head->header.length - dealer->hopper.held.text),
	     (size_t)head->rows_above + (head->header.length > 0));
}

static bool read_head(Dealer *dealer)
{
	const Hopper *hopper = &dealer->hopper;
	int64_t give_up_at = 0;
	for (int patience_ms = -1;;) {
		bool has_come;
		if (!read_more(dealer, patience_ms, &has_come))
			return false;
		Head head;
		g_autoptr(GError) error = NULL;
		HeadStatus status = head_read(&dealer->layout, hopper->held, hopper->ended, &head, &error);
		if (status == HEAD_READ) {
			adopt_head(dealer, &head);
			return true;
		}
		int64_t now = g_get_monotonic_time() / G_TIME_SPAN_MILLISECOND;
		if (status == HEAD_NOT_FOUND && !give_up_at)
			give_up_at = now + HEADER_PATIENCE_MS;
		if (status == HEAD_REFUSED || (status == HEAD_NOT_FOUND && now >= give_up_at)) {
			dealer->error = g_steal_pointer(&error);
			return false;
		}
		patience_ms = status == HEAD_NOT_FOUND ? (int)(give_up_at - now) : -1;
	}
}

static bool deal_by_key(Dealer *dealer, RowStatus *status)
{
	Splitter *splitter = &dealer->splitter;
	Span held = dealer->hopper.held;
	*status = splitter_take(splitter, held, SIZE_MAX, dealer->hopper.ended);
	take(dealer, splitter->size, splitter->count);
	return (*status != ROW_SOUND && *status != ROW_UNFINISHED) ||
	       chutes_route(dealer->chutes, held.text, splitter->routes, splitter->count, &dealer->error);
}

/* Blocks start small, so that a short input is shared out too. */
static bool deal_block(Dealer *dealer, RowStatus *status)
{
	Splitter *splitter = &dealer->splitter;
	const Hopper *hopper = &dealer->hopper;
	size_t goal = MIN(dealer->seen / splitter->chutes + 1, BLOCK_BYTES);
	Block block = { .bytes.text = hopper->held.text,
			.file = hopper->is_file ? hopper->fd : -1,
			.offset = hopper->position - (int64_t)hopper->held.length };
	do {
		*status = splitter_take(splitter, hopper->held, goal - block.bytes.length, hopper->ended);
		take(dealer, splitter->size, splitter->count);
		block.bytes.length += splitter->size;
		block.rows += splitter->count;
	} while (*status == ROW_SOUND && block.bytes.length < goal);
	return (*status != ROW_SOUND && *status != ROW_UNFINISHED) || block.rows == 0 ||
	       chutes_give(dealer->chutes, &block, &dealer->error);
}

static bool deal_rows(Dealer *dealer)
{
	const Dialect *dialect = &dealer->splitter.dialect;
	for (RowStatus status; (dialect->column ? deal_by_key : deal_block)(dealer, &status);) {
		if (status == ROW_SOUND)
			continue;
		if (status != ROW_UNFINISHED)
			return row_refuse(&dealer->error, dealer->layout.origin, dealer->rows + 1, dialect,
					  status);
		if (dealer->hopper.ended)
			return true;
		if (!read_more(dealer, -1, &(bool){ false }))
			break;
	}
	return false;
}

static void *deal(void *context)
{
	Dealer *dealer = context;
	if (read_head(dealer) && deal_rows(dealer))
		chutes_finish(dealer->chutes, dealer->last_byte != dealer->splitter.dialect.terminator,
			      &dealer->error);
	dealer->outcome.error = dealer->error;
	dealer->has_ended = true;
	chutes_announce(dealer->chutes);
	return NULL;
}

static void release(Dealer *dealer)
{
	hopper_close(&dealer->hopper);
	g_clear_error(&dealer->error);
	g_free(dealer);
}

Dealer *dealer_start(const Layout *layout, const char *path, Chutes *chutes, uint32_t count, GError **error)
{
	Dealer *dealer = g_new0(Dealer, 1);
	dealer->layout = *layout;
	dealer->chutes = chutes;
	dealer->splitter.chutes = count;
	dealer->splitter.marker = marks_fastest();
	if (hopper_open(&dealer->hopper, path, layout->origin, error)) {
		errno = pthread_create(&dealer->thread, NULL, deal, dealer);
		if (errno == 0)
			return dealer;
		error_set_errno(error, ERROR_SYSTEM, "cannot start a thread to deal the rows");
	}
	release(dealer);
	return NULL;
}

const DealerOutcome *dealer_outcome(const Dealer *dealer)
{
	return dealer->has_ended ? &dealer->outcome : NULL;
}

void dealer_free(Dealer *dealer)
{
	if (!dealer)
		return;
	chutes_interrupt(dealer->chutes);
	pthread_join(dealer->thread, NULL);
	release(dealer);
}
