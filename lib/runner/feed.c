#include "runner/feed.h"

#include "runner/stop.h"
#include "store/pages.h"
#include "store/past.h"

enum {
	QUEUED_AHEAD = 1024,
	BYTES_AHEAD = 4 * 1024 * 1024,
	/* Beyond the threads: those that wait for a retry, or for their turn in the output. */
	WAITING_LIMIT = 32 * 1024,
	/* As much of a stream as this is stored before its tasks start, and so can be resumed. */
	READ_AHEAD = 2 * 1024 * 1024,
};

void feed_store_plan(Runner *runner)
{
	for (GBytes *page; (page = manifest_take_page(runner->plan->manifest));)
		pages_store(runner->journal, page);
	journal_touch_run(runner->journal);
}

static void note_progress(void *context, bool ended, const GError *error)
{
	Runner *runner = ((Feed *)context)->runner;
	runner->run->task_count = manifest_count(runner->plan->manifest);
	runner->run->input_ended = ended;
	feed_store_plan(runner);
	g_autoptr(GError) torn = NULL;
	if (error || (ended && !ledger_check_whole(runner->plan->ledger, &torn)))
		stop_on_error(runner, error ? error : torn);
}

bool feed_open(Feed *feed, Runner *runner, GError **error)
{
	Plan *plan = runner->plan;
	*feed = (Feed){ .runner = runner };
	if (!plan->streams)
		return true;
	feed->batcher =
		batcher_new(plan->manifest, (size_t)runner->options->batch, plan->ledger, plan->vault);
	feed->inlet = inlet_new(runner->loop, &g_array_index(runner->options->dimensions, DimensionSpec, 0),
				feed->batcher, note_progress, feed, error);
	return feed->inlet != NULL;
}

void feed_close(Phase *phase)
{
	const Feed *feed = phase->context;
	inlet_free(feed->inlet);
	batcher_free(feed->batcher);
}

Task *feed_task(Runner *runner, const Entry *entry)
{
	Plan *plan = runner->plan;
	Progress past = plan_progress(plan, entry->number);
	g_autoptr(GError) error = NULL;
	if ((plan->streams || plan->progress) && !plan_claim_output(plan, entry, &error)) {
		stop_on_error(runner, error);
		return NULL;
	}
	if (past.done) {
		output_pass(runner->output, entry->number);
		return NULL;
	}
	Task *task = task_new(entry->number, entry->thread, entry->records, entry->size, entry->count);
	task->attempt = past.attempts;
	task->pledge = past.attempts ? past.pledge : entry->earlier.in_doubt ? PLEDGE_INHERITED : PLEDGE_NONE;
	if (!entry->earlier.in_doubt)
		task->earlier = entry->earlier;
	return task;
}

static bool wants_more(const Phase *phase)
{
	const Options *options = phase->runner->options;
	EngineLoad load = engine_load(phase->engine);
	/* Longest first, the task that the output waits for may be any that is still to come. */
	bool may_pile_up = options->keep_order && options->order != ORDER_INPUT;
	size_t underway = may_pile_up ? load.tasks - load.delivering : load.tasks;
	if (phase->bytes > BYTES_AHEAD && underway > (size_t)options->threads)
		return false;
	return !load.halted && !phase->held && load.queued < MAX(QUEUED_AHEAD, (size_t)options->threads) &&
	       (may_pile_up || load.tasks < WAITING_LIMIT + (size_t)options->threads);
}

enum Supply feed_supply(Phase *phase)
{
	const Feed *feed = phase->context;
	Runner *runner = phase->runner;
	Manifest *manifest = runner->plan->manifest;
	bool is_coming = feed->inlet && !runner->run->input_ended;
	if (is_coming && manifest_backlog(manifest) < READ_AHEAD)
		inlet_pull(feed->inlet);

	Entry entry;
	for (int64_t left = MAX(QUEUED_AHEAD, runner->options->threads); wants_more(phase); left--) {
		if (left == 0)
			return SUPPLY_NOW;
		if (!manifest_take(manifest, &entry)) {
			if (is_coming)
				inlet_pull(feed->inlet);
			return is_coming ? SUPPLY_LATER : SUPPLY_OVER;
		}
		Task *task = feed_task(runner, &entry);
		if (task)
			phase_add(phase, task);
	}
	return SUPPLY_LATER;
}
