#include "output/sink.h"

#include "loop/shuttle.h"
#include "output/printer.h"

#include <errno.h>

enum {
	GATHER_US = 4000,
	/* Tasks are recorded as completed load by load, so a load is kept short. */
	LOAD_SIZE = 1024 * 1024,
	PARCEL_COST = 256,
	DRAFT_COST = 16 * 1024,
};

struct Sink {
	Shuttle *shuttle;
	Archive *archive;
	const SinkEvents *events;
	void *context;
	GQueue waiting;
	SinkBacklog backlog;
	bool broken;
	bool abandoned;
	uint64_t written_before;
	char *next_frame;

	/* The shuttle's load. */
	GQueue loaded;
	char *frame;
	bool has_more;
	guint handled;
	atomic_bool printing;
	Printer printer;
	GError *failure;
};

static int64_t cost_of(const Parcel *parcel)
{
	return spool_size(parcel->spool) + (parcel->draft ? DRAFT_COST : PARCEL_COST);
}

static void count(Sink *sink, const Parcel *parcel, int sign)
{
	sink->backlog.all += sign * cost_of(parcel);
	sink->backlog.lines += parcel->number || parcel->task ? 0 : sign * cost_of(parcel);
}

static void load(void *context)
{
	Sink *sink = context;
	for (int64_t size = 0; sink->waiting.head && size < LOAD_SIZE;) {
		size += cost_of(sink->waiting.head->data);
		g_queue_push_tail_link(&sink->loaded, g_queue_pop_head_link(&sink->waiting));
	}
	sink->handled = 0;
	if (sink->next_frame) {
		g_free(sink->frame);
		sink->frame = g_steal_pointer(&sink->next_frame);
	}
	sink->has_more = sink->waiting.head != NULL;
	if (sink->has_more)
		shuttle_hurry(sink->shuttle);
}

static bool save(Archive *archive, Parcel *parcel, GError **error)
{
	int64_t offset = archive_size(archive);
	g_autoptr(Spool) drafted = parcel->draft ? draft_contents(parcel->draft, error) : NULL;
	if (!(parcel->draft ? drafted && spool_read(drafted, archive_append, archive, error)
			    : parcel_read(parcel, archive_append, archive, error)))
		return false;
	parcel->saved = (Receipt){ .offset = offset, .size = archive_size(archive) - offset };
	return true;
}

static bool deliver(Sink *sink, Parcel *parcel, GError **error)
{
	if (parcel->save && !save(sink->archive, parcel, error))
		return false;
	if (parcel->draft)
		return spool_read(parcel->spool, draft_append, parcel->draft, error) &&
		       draft_publish(parcel->draft, error);
	sink->printing = true;
	bool printed = !parcel->print || printer_print(&sink->printer, parcel, error);
	sink->printing = false;
	parcel->end = printer_end(&sink->printer);
	return printed;
}

static void deliver_all(Sink *sink)
{
	g_autoptr(GPtrArray) drafts = g_ptr_array_new();
	for (const GList *link = sink->loaded.head; link; link = link->next)
		if (((Parcel *)link->data)->draft)
			g_ptr_array_add(drafts, ((Parcel *)link->data)->draft);
	drafts_sync(drafts);
	for (const GList *link = sink->loaded.head; link && deliver(sink, link->data, &sink->failure);
	     link = link->next)
		sink->handled++;
	if (!drafts_sync_names(drafts, sink->failure ? NULL : &sink->failure))
		sink->handled = 0;
}

static void work(void *context)
{
	Sink *sink = context;
	deliver_all(sink);
	sink->printing = true;
	printer_flush(&sink->printer, sink->failure ? NULL : &sink->failure);
	sink->printing = false;
	if (sink->frame && !sink->has_more)
		pane_show(sink->printer.pane, sink->frame);
}

static void retire(Sink *sink, Parcel *parcel, bool delivered)
{
	Task *task = parcel->task;
	if (task && delivered)
		task->saved = parcel->saved;
	count(sink, parcel, -1);
	parcel_free(parcel);
	if (task)
		sink->events->done(sink->context, task, delivered);
}

static void drop_waiting(Sink *sink)
{
	while (sink->waiting.head)
		retire(sink, g_queue_pop_head_link(&sink->waiting)->data, false);
}

static void unload(void *context)
{
	Sink *sink = context;
	g_autoptr(GError) failure = g_steal_pointer(&sink->failure);
	if (failure && !sink->broken) {
		sink->broken = true;
		sink->events->failed(sink->context, failure, sink->printer.cause == EPIPE);
	}
	for (guint i = 0; sink->loaded.head; i++) {
		Parcel *parcel = g_queue_pop_head_link(&sink->loaded)->data;
		retire(sink, parcel, i < sink->handled && parcel->end <= sink->printer.written);
	}
	if (sink->broken)
		drop_waiting(sink);
}

Sink *sink_new(Loop *loop, int fd, Archive *archive, const SinkEvents *events, void *context, GError **error)
{
	static const ShuttleRoute route = { load, work, unload, GATHER_US };
	Sink *sink = g_new0(Sink, 1);
	printer_init(&sink->printer, fd);
	sink->archive = archive;
	sink->events = events;
	sink->context = context;
	sink->written_before = UINT64_MAX;
	sink->shuttle = shuttle_new(loop, &route, sink, error);
	if (!sink->shuttle)
		g_clear_pointer(&sink, sink_free);
	return sink;
}

void sink_free(Sink *sink)
{
	if (!sink)
		return;
	if (sink->shuttle)
		shuttle_wait(sink->shuttle);
	g_assert(sink->backlog.all == 0);
	shuttle_free(sink->shuttle);
	printer_clear(&sink->printer);
	g_free(sink->frame);
	g_free(sink->next_frame);
	g_free(sink);
}

void sink_send(Sink *sink, Parcel *parcel)
{
	count(sink, parcel, 1);
	g_queue_push_tail_link(&sink->waiting, &parcel->link);
	if (sink->broken)
		drop_waiting(sink);
	else
		(sink->backlog.all >= LOAD_SIZE / 4 ? shuttle_hurry : shuttle_request)(sink->shuttle);
}

void sink_hurry(Sink *sink)
{
	if (sink->waiting.head)
		shuttle_hurry(sink->shuttle);
}

void sink_mind(Sink *sink, Pane *pane, bool feeds_pipeline)
{
	sink->printer.pane = pane;
	sink->printer.feeds_pipeline = feeds_pipeline;
}

void sink_show(Sink *sink, char *frame)
{
	g_free(sink->next_frame);
	sink->next_frame = frame;
	shuttle_request(sink->shuttle);
}

SinkBacklog sink_backlog(const Sink *sink)
{
	return sink->backlog;
}

bool sink_is_stuck(Sink *sink)
{
	uint64_t before = sink->written_before;
	sink->written_before = sink->printing ? sink->printer.written : UINT64_MAX;
	return before != UINT64_MAX && before == sink->written_before;
}

void sink_abandon(Sink *sink)
{
	sink->broken = sink->abandoned = true;
	sink->printer.called_off = true;
	shuttle_recall(sink->shuttle);
	drop_waiting(sink);
}

bool sink_is_abandoned(const Sink *sink)
{
	return sink->abandoned;
}
