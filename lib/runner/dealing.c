#include "runner/dealing.h"

#include "base/show.h"
#include "pipe/dealer.h"
#include "runner/attempt.h"
#include "runner/executors.h"
#include "runner/main_row.h"
#include "runner/stop.h"
#include "runner/tasks.h"

#include <inttypes.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum {
	LOOK_INTERVAL_US = 50 * G_TIME_SPAN_MILLISECOND,
	LOOKS_PER_STALL = 4,
	/* After a failure, so long may pass with no child running before the rest of the input is left. */
	IDLE_PATIENCE_US = G_TIME_SPAN_SECOND,
};

/* One for each chute. */
typedef struct {
	Task *task; /* until it is over */
	bool was_added;
	bool awaits_end;     /* it has started, and was not yet told that its input is whole */
	bool awaits_verdict; /* it has exited well, but rows may still come for it */
	int exit_code;
	int64_t consumed; /* at the last look */
} Child;

typedef struct {
	Phase phase;
	ProcessSetup plain; /* as it would be without rows */
	ExecutorEvents events;
	Chutes *chutes;
	Dealer *dealer;
	Child *children;
	uint32_t count;
	uint32_t running;
	uint32_t failed;
	char terminator;
	bool is_over; /* no further task is to come */
	Watch news;
	Timer look;
	Timer patience;
} Dealing;

static Dealing *dealing_of(void *runner)
{
	return ((Runner *)runner)->phase->context;
}

static uint32_t chute_of(const Task *task)
{
	return (uint32_t)task->number - 1;
}

static int thread_of(const Dealing *dealing, uint32_t chute)
{
	return dealing->phase.policy.first_thread + (int)chute;
}

static bool describe(void *runner, const Task *task, Launch *launch, GError **error)
{
	const Dealing *dealing = dealing_of(runner);
	if (!dealing->plain.describe(runner, task, launch, error))
		return false;
	launch->must_read_input = true;
	launch->input =
		g_strdup_printf("/proc/%d/fd/%d", getpid(), chute_outlet(dealing->chutes, chute_of(task)));
	return true;
}

static void schedule_look(Dealing *dealing, int64_t delay_us)
{
	Loop *loop = dealing->phase.runner->loop;
	loop_schedule(loop, &dealing->look, loop_now(loop) + delay_us);
}

/* Ends the attempt of a child that has exited well, once it is known whether all its rows were read. Returns
 * whether that is still to come. */
static bool give_verdict(Dealing *dealing, Child *child)
{
	Fate fate = chute_fate(dealing->chutes, chute_of(child->task));
	if (fate == FATE_UNDECIDED && child->task->stage != STAGE_STOPPING)
		return true;
	child->awaits_verdict = false;
	if (chute_has_unended_row(dealing->chutes, chute_of(child->task)))
		output_mind_unended(dealing->phase.runner->output, child->task->number, dealing->terminator);
	Ending ending = { ENDED_OK, child->exit_code, NULL };
	if (fate != FATE_ALL_READ)
		ending = (Ending){ ENDED_FAILED, child->exit_code, "exited with input unread" };
	attempt_events.ended(dealing->phase.runner, child->task, &ending);
	return false;
}

static void tell_of_end(Dealing *dealing, Child *child)
{
	if (!child->awaits_end || !chute_is_finished(dealing->chutes, chute_of(child->task)))
		return;
	child->awaits_end = false;
	process_executor_end_input(dealing->phase.executor, child->task->thread);
}

static void on_started(void *runner, Task *task)
{
	Dealing *dealing = dealing_of(runner);
	attempt_events.started(runner, task);
	chute_set_queued(dealing->chutes, chute_of(task), false);
	dealing->children[chute_of(task)].awaits_end = true;
	schedule_look(dealing, 0);
}

static void on_ended(void *runner, Task *task, const Ending *ending)
{
	Dealing *dealing = dealing_of(runner);
	if (ending->kind != ENDED_OK) {
		/* To wait for room is to wait for another's end, which waits for this one to read. */
		EndKind kind = ending->kind == ENDED_NO_ROOM ? ENDED_FAILED : ending->kind;
		attempt_events.ended(runner, task, &(Ending){ kind, ending->exit_code, ending->cause });
		return;
	}
	Child *child = &dealing->children[chute_of(task)];
	child->awaits_verdict = true;
	child->exit_code = ending->exit_code;
	chute_abandon(dealing->chutes, chute_of(task));
	if (give_verdict(dealing, child))
		schedule_look(dealing, 0);
}

/* A child that takes rows, or has none to take, is not to blame for its silence. */
static void excuse_silence(Dealing *dealing, Child *child)
{
	int64_t consumed = chute_consumed(dealing->chutes, chute_of(child->task));
	if (consumed < 0 || consumed != child->consumed)
		engine_alive(child->task, g_get_monotonic_time());
	child->consumed = consumed;
}

/* It repeats while a verdict is awaited, since the engine may tell that task to stop. */
static void look_at_children(void *context)
{
	Dealing *dealing = context;
	int64_t stall_us = dealing->phase.policy.stall_us;
	int64_t delay_us = stall_us ? stall_us / LOOKS_PER_STALL : NEVER;
	for (Child *child = dealing->children; child < dealing->children + dealing->count; child++) {
		if (!child->task)
			continue;
		tell_of_end(dealing, child);
		if (stall_us)
			excuse_silence(dealing, child);
		if (child->awaits_verdict && give_verdict(dealing, child))
			delay_us = MIN(delay_us, LOOK_INTERVAL_US);
	}
	if (delay_us != NEVER)
		schedule_look(dealing, delay_us);
}

static void add_children(Dealing *dealing)
{
	Runner *runner = dealing->phase.runner;
	for (uint32_t chute = 0; chute < dealing->count; chute++) {
		Child *child = &dealing->children[chute];
		if (child->was_added || chute_outlet(dealing->chutes, chute) < 0)
			continue;
		*child = (Child){ .task = task_new(chute + 1, thread_of(dealing, chute), "", 0, 0),
				  .was_added = true };
		dealing->running++;
		runner->run->task_count++;
		journal_touch_run(runner->journal);
		phase_add(&dealing->phase, child->task);
		loop_schedule(runner->loop, &dealing->patience, NEVER);
	}
}

static void end_input(Dealing *dealing, const DealerOutcome *outcome)
{
	Runner *runner = dealing->phase.runner;
	if (outcome->rows_above > 0)
		main_row_say(runner, SEVERITY_INFO, "left out %" PRId64 " row%s above the table",
			     outcome->rows_above, show_plural(outcome->rows_above));
	runner->run->input_ended = true;
	journal_touch_run(runner->journal);
	for (uint32_t chute = 0; chute < dealing->count; chute++)
		if (!dealing->children[chute].was_added)
			output_pass(runner->output, chute + 1);
}

static void hear_news(void *context, uint32_t events G_GNUC_UNUSED)
{
	Dealing *dealing = context;
	eventfd_read(dealing->news.fd, &(eventfd_t){ 0 });
	/* Read first: after it, no chute opens. */
	const DealerOutcome *outcome = dealer_outcome(dealing->dealer);
	if (!dealing->is_over && outcome && outcome->error) {
		stop_on_error(dealing->phase.runner, outcome->error);
		phase_stop(&dealing->phase);
	} else if (!dealing->is_over && !engine_load(dealing->phase.engine).halted) {
		add_children(dealing);
		if (outcome)
			end_input(dealing, outcome);
	}
	dealing->is_over |= outcome != NULL;
	look_at_children(dealing);
}

static void give_up(void *context)
{
	Dealing *dealing = context;
	hear_news(dealing, 0);
	if (dealing->is_over || dealing->running > 0 || dealing->phase.stopped)
		return;
	dealing->is_over = true;
	main_row_say(dealing->phase.runner, SEVERITY_WARNING,
		     "the rest of the input was not read, as no child was left");
}

static void note_finish(Phase *phase, const Task *task)
{
	Dealing *dealing = phase->context;
	Child *child = &dealing->children[chute_of(task)];
	child->task = NULL;
	dealing->failed += task->state != TASK_COMPLETED;
	chute_abandon(dealing->chutes, chute_of(task));
	Loop *loop = phase->runner->loop;
	if (--dealing->running == 0 && dealing->failed > 0)
		loop_schedule(loop, &dealing->patience,
			      dealing->failed == dealing->count ? 0 : loop_now(loop) + IDLE_PATIENCE_US);
}

static enum Supply supply(Phase *phase)
{
	return ((Dealing *)phase->context)->is_over ? SUPPLY_OVER : SUPPLY_LATER;
}

static void record_totals(const Dealing *dealing)
{
	Runner *runner = dealing->phase.runner;
	json_t *dealt = json_array();
	for (uint32_t chute = 0; chute < dealing->count; chute++) {
		ChuteTotals totals = chute_totals(dealing->chutes, chute);
		if (dealing->children[chute].was_added)
			json_array_append_new(
				dealt, json_pack("{si sI sI}", "thread", thread_of(dealing, chute), "rows",
						 (json_int_t)totals.rows, "bytes", (json_int_t)totals.bytes));
	}
	g_autoptr(json_t) details = json_pack("{so}", "dealt", dealt);
	GString *text = g_string_new(NULL);
	json_append(text, details);
	runner->run->details = g_string_free(text, false);
}

/* No child is left by now, so none can take the closing of its pipe for the end of the input. */
static void close_dealing(Phase *phase)
{
	Dealing *dealing = phase->context;
	Loop *loop = phase->runner->loop;
	loop_watch(loop, &dealing->news, 0);
	loop_schedule(loop, &dealing->look, NEVER);
	loop_schedule(loop, &dealing->patience, NEVER);
	dealer_free(dealing->dealer);
	record_totals(dealing);
	chutes_free(dealing->chutes);
	g_free(dealing->children);
}

static bool make_chutes(Dealing *dealing, GError **error)
{
	const Runner *runner = dealing->phase.runner;
	g_autofree char *shelf = scratch_path(runner->scratch, "rows", error);
	dealing->chutes = shelf ? chutes_new(dealing->count, shelf, error) : NULL;
	for (uint32_t chute = 0; dealing->chutes && chute < dealing->count; chute++)
		chute_set_queued(dealing->chutes, chute, runner->options->launcher == LAUNCHER_SLURM);
	return dealing->chutes != NULL;
}

static bool start_dealer(Dealing *dealing, const Options *options, GError **error)
{
	Layout layout;
	if (!dealing_layout(options, &layout, error) || !make_chutes(dealing, error))
		return false;
	dealing->terminator = layout.nul_separated ? '\0' : '\n';
	dealing->dealer =
		dealer_start(&layout, dealing_path(options), dealing->chutes, dealing->count, error);
	if (!dealing->dealer)
		chutes_free(dealing->chutes);
	return dealing->dealer != NULL;
}

void dealing_run(Runner *runner)
{
	Dealing dealing = {
		.phase = { .runner = runner,
			   .supply = supply,
			   .finished = note_finish,
			   .close = close_dealing,
			   .context = &dealing },
		.plain = executors_process_setup(runner),
		.events = attempt_events,
		.count = (uint32_t)options_working_threads(runner->options),
		.look = { .fire = look_at_children, .context = &dealing },
		.patience = { .fire = give_up, .context = &dealing },
	};
	g_autoptr(GError) error = NULL;
	if (!start_dealer(&dealing, runner->options, &error)) {
		stop_on_error(runner, error);
		return;
	}
	dealing.children = g_new0(Child, dealing.count);
	dealing.news = (Watch){ .fd = chutes_news(dealing.chutes), .ready = hear_news, .context = &dealing };
	loop_watch(runner->loop, &dealing.news, EPOLLIN);

	ProcessSetup setup = dealing.plain;
	dealing.events.started = on_started;
	dealing.events.ended = on_ended;
	setup.events = &dealing.events;
	setup.describe = describe;
	dealing.phase.executor = process_executor_new(runner->loop, runner->brood, &setup);
	tasks_watch(&dealing.phase);
}
