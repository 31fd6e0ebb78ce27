#include "runner/tasks.h"

#include "executor/process.h"
#include "runner/attempt.h"
#include "runner/feed.h"
#include "runner/main_row.h"
#include "runner/stop.h"
#include "runner/surroundings.h"

#include <inttypes.h>
#include <unistd.h>

enum {
	HINT_AFTER_US = 3 * G_TIME_SPAN_SECOND,
};

static char *write_share(Runner *runner, const Task *task, GError **error)
{
	char separator = plan_separator(runner->options);
	g_autofree char *lines = g_malloc(task->size);
	for (size_t i = 0; i < task->size; i++)
		lines[i] = (char)(task->records[i] ? task->records[i] : separator);
	g_autofree char *name = g_strdup_printf("share-%d", task->thread);
	return scratch_write(runner->scratch, name, lines, task->size, error);
}

static bool describe(void *context, const Task *task, Launch *launch, GError **error)
{
	Runner *runner = context;
	const Options *options = runner->options;
	Binding binding = attempt_binding(task);
	if (options->persistent)
		binding.count = 0;
	if (task->pinned && task->count > 0) {
		binding.share_file = launch->input = write_share(runner, task, error);
		if (!launch->input) {
			stop_on_error(runner, *error);
			return false;
		}
	}
	launch->hides_program = options->command && strstr(options->command[0], "{env:");
	return work_command(runner->plan->work, &binding, false, &launch->command, error);
}

static int threads_at_once(Runner *runner)
{
	int workers = (int)scope_share_count(&runner->plan->scope);
	int capacity = surroundings_capacity(runner->options);
	if (capacity < workers && (capacity < runner->run->task_count || runner->plan->streams))
		runner_say(runner, SEVERITY_WARNING,
			   "ran %d tasks at once instead of %d, as the limits on open files and processes "
			   "allow no more",
			   capacity, workers);
	return MIN(capacity, workers);
}

static Policy policy_of(Runner *runner)
{
	const Options *options = runner->options;
	return (Policy){
		.first_thread = options->main_works ? 0 : 1,
		.threads = (int)scope_share_count(&runner->plan->scope),
		.at_once = threads_at_once(runner),
		.initiation_us = options->initiation_timeout_ms * G_TIME_SPAN_MILLISECOND,
		.execution_us = options->execution_timeout_ms * G_TIME_SPAN_MILLISECOND,
		.stall_us = options->stall_timeout_ms * G_TIME_SPAN_MILLISECOND,
		.retries = options->retries,
		.retry_delay_us = options->retry_delay_ms * G_TIME_SPAN_MILLISECOND,
		.retry_on = options->retry_on,
		.halt_after = options->halt_after,
		.seed = (uint32_t)loop_now(runner->loop),
	};
}

/* A worker may still commit or fail when its input ends, so that is watched like a task. */
static void dismiss_workers(const Phase *tasks)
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
	const char *hint = phase->executor->hint(phase->executor);
	if (hint && engine_load(phase->engine).tasks > 0)
		output_remark(phase->runner->output, hint);
}

void tasks_run(Runner *runner)
{
	const Options *options = runner->options;
	g_autoptr(GError) error = NULL;
	Feed feed;
	if (!feed_open(&feed, runner, &error)) {
		feed_close(&feed);
		stop_on_error(runner, error);
		return;
	}
	ProcessSetup setup = {
		.threads = (int)options->threads,
		.ok_exit = options->ok_exit,
		.persistent = options->persistent,
		.separator = plan_separator(options),
		.describe = describe,
		.events = &attempt_events,
		.context = runner,
	};
	Phase phase = {
		.runner = runner,
		.policy = policy_of(runner),
		.executor = process_executor_new(runner->loop, runner->brood, &setup),
		.supply = feed_supply,
		.context = &feed,
	};
	Timer hint = { .fire = give_hint, .context = &phase };
	if (options->persistent && !options->quiet && isatty(STDERR_FILENO))
		loop_schedule(runner->loop, &hint, loop_now(runner->loop) + HINT_AFTER_US);

	phase_begin(&phase);
	phase_run(&phase);
	loop_schedule(runner->loop, &hint, NEVER);
	feed_close(&feed);
	if (options->persistent)
		dismiss_workers(&phase);
	phase.executor->free(phase.executor);
}
