#include "runner/tasks.h"

#include "runner/dealing.h"
#include "runner/executors.h"
#include "runner/feed.h"
#include "runner/graph.h"
#include "runner/main_row.h"
#include "runner/progress.h"
#include "runner/stop.h"
#include "runner/surroundings.h"

#include <unistd.h>

enum {
	HINT_AFTER_US = 3 * G_TIME_SPAN_SECOND,
};

static int threads_at_once(Runner *runner)
{
	int workers = options_working_threads(runner->options);
	/* A child of `pipe` that had to wait for another's end would hold up the stream for good. */
	int capacity = runner->options->verb == VERB_PIPE ? workers : surroundings_capacity(runner->options);
	if (capacity < workers && (capacity < runner->run->task_count || runner->plan->streams))
		main_row_say(runner, SEVERITY_WARNING,
			     "ran %d tasks at once instead of %d, as the limits on open files and processes "
			     "allow no more",
			     capacity, workers);
	return MIN(capacity, workers);
}

static Policy policy_of(Runner *runner)
{
	const Options *options = runner->options;
	return (Policy){
		.first_thread = options_first_thread(options),
		.threads = options_working_threads(options),
		.at_once = threads_at_once(runner),
		.initiation_us = options->initiation_timeout_ms * G_TIME_SPAN_MILLISECOND,
		.execution_us = options->execution_timeout_ms * G_TIME_SPAN_MILLISECOND,
		.stall_us = options->stall_timeout_ms * G_TIME_SPAN_MILLISECOND,
		.retries = options->retries,
		.retry_delay_us = options->retry_delay_ms * G_TIME_SPAN_MILLISECOND,
		.retry_on = options->retry_on,
		.restart = options->restart,
		.halt_after = options->halt_after,
		.seed = (uint32_t)loop_now(runner->loop),
	};
}

static void doubt_worker(Phase *phase, const Task *task)
{
	Suspect suspect = { task->thread, *(const int64_t *)phase->context,
			    "its worker failed on the way out, so what it did may not have been committed" };
	if (task->state != TASK_COMPLETED && task->state != TASK_UNKNOWN)
		g_array_append_val(phase->runner->suspects, suspect);
}

/* A worker may still commit or fail when its input ends, so that is watched like a task. */
static void dismiss_workers(const Phase *tasks, int64_t began_at)
{
	Runner *runner = tasks->runner;
	int threads = (int)runner->options->threads;
	Phase phase = {
		.runner = runner,
		.policy = { .at_once = threads,
			    .execution_us = tasks->policy.execution_us,
			    .stall_us = tasks->policy.stall_us },
		.executor = tasks->executor,
		.step = "worker exit",
		.prints = true,
		.is_cleanup = true,
		.finished = doubt_worker,
		.context = &began_at,
	};
	main_row_show(runner, phase.step);
	phase_begin(&phase);
	for (int thread = 0; thread < threads; thread++)
		if (process_executor_has_worker(phase.executor, thread))
			phase_add_step(&phase, thread);
	phase_run(&phase);
	main_row_show(runner, NULL);
}

/* With no timeout, a person at a terminal would otherwise wait for ever and never learn why. */
static void give_hint(void *context)
{
	const Phase *phase = context;
	const char *hint = phase->executor->hint(phase->executor, NULL);
	if (hint && engine_load(phase->engine).tasks > 0)
		output_remark(phase->runner->output, hint);
}

static void withdraw_trust(Runner *runner)
{
	if (runner->suspects->len == 0 || !journal_flush(runner->journal))
		return;
	int64_t clock_offset = g_get_real_time() - g_get_monotonic_time();
	for (guint i = 0; i < runner->suspects->len; i++) {
		const Suspect *suspect = &g_array_index(runner->suspects, Suspect, i);
		run_distrust(runner->store, runner->run, suspect->thread,
			     (suspect->since + clock_offset) / G_TIME_SPAN_MILLISECOND - 1, suspect->cause);
	}
}

void tasks_watch(Phase *phase)
{
	Runner *runner = phase->runner;
	const Options *options = runner->options;
	int64_t began_at = loop_now(runner->loop);
	phase->policy = policy_of(runner);
	surroundings_make_room(options, phase->policy.at_once);
	Timer hint = { .fire = give_hint, .context = phase };
	if (options->persistent && !options->quiet && isatty(STDERR_FILENO))
		loop_schedule(runner->loop, &hint, loop_now(runner->loop) + HINT_AFTER_US);

	phase_begin(phase);
	LiveProgress *progress = progress_open(phase);
	phase_run(phase);
	progress_close(progress);
	loop_schedule(runner->loop, &hint, NEVER);
	if (phase->close)
		phase->close(phase);
	if (options_have_workers(options))
		dismiss_workers(phase, began_at);
	phase->executor->free(phase->executor);
	withdraw_trust(runner);
}

static void run_list(Runner *runner)
{
	g_autoptr(GError) error = NULL;
	Feed feed;
	Phase phase = { .runner = runner, .supply = feed_supply, .close = feed_close, .context = &feed };
	if (feed_open(&feed, runner, &error) && (phase.executor = executors_for_work(runner, &error))) {
		tasks_watch(&phase);
		return;
	}
	feed_close(&phase);
	stop_on_error(runner, error);
}

void tasks_run(Runner *runner)
{
	Verb verb = runner->options->verb;
	(verb == VERB_FLOW ? graph_run : verb == VERB_PIPE ? dealing_run : run_list)(runner);
}
