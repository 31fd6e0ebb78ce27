#include "runner/steps.h"

#include "base/fd.h"
#include "executor/process.h"
#include "runner/attempt.h"
#include "runner/main_row.h"
#include "runner/stop.h"
#include "store/ending.h"

#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
	INPUT_PATIENCE_MS = 50,
};

typedef struct {
	const char *name;
	const char *script;
	const char *input; /* a path, or NULL */
	GString *gather;
} Step;

static bool describe(void *context, const Task *task, Launch *launch, GError **error)
{
	const Runner *runner = context;
	const Step *step = runner->phase->context;
	launch->input = g_strdup(step->input);
	return work_step_command(&runner->plan->scope, step->script, task->attempt, &launch->command, error);
}

static bool run_step(Runner *runner, Step step)
{
	ProcessSetup setup = {
		.threads = 1, .describe = describe, .events = &attempt_events, .context = runner
	};
	Phase phase = {
		.runner = runner,
		.policy = { .at_once = 1 },
		.executor = process_executor_new(runner->loop, runner->brood, &setup),
		.step = step.name,
		.gather = step.gather,
		.context = &step,
	};
	main_row_show(runner, step.name);
	phase_begin(&phase);
	phase_add_step(&phase, 0);
	bool completed = phase_run(&phase);
	phase.executor->free(phase.executor);
	main_row_show(runner, NULL);
	return completed;
}

/* For a step that neither a resume nor --once must repeat: a prolog may have emptied what the tasks have
 * filled since. */
static bool run_step_once(Runner *runner, Step step, unsigned bit)
{
	/* What --on-success publishes is new again once a further task has completed. */
	unsigned inherited = runner->steps_inherited & (runner->completed ? DONE_PROLOG : ~0U);
	bool is_done = (runner->run->steps_done | inherited) & bit;
	if (step.script && is_done)
		main_row_say(runner, SEVERITY_INFO, "%s: not run again, as it has succeeded before",
			     step.name);
	if (!step.script || is_done)
		return true;
	if (!run_step(runner, step))
		return false;
	runner->run->steps_done |= bit;
	journal_touch_run(runner->journal);
	bool stored = journal_flush(runner->journal);
	if (stored && bit)
		run_keep_reports(runner->store, runner->run);
	return stored;
}

bool steps_run_prolog(Runner *runner)
{
	return run_step_once(runner, (Step){ .name = "prolog", .script = runner->options->prolog },
			     DONE_PROLOG);
}

static GBytes *run_list(const char *script, void *context, GError **error)
{
	Runner *runner = context;
	g_autoptr(GString) list = g_string_new(NULL);
	bool completed = run_step(runner, (Step){ .name = "list command", .script = script, .gather = list });
	/* The plan goes on to use the store. */
	journal_flush(runner->journal);
	if (completed)
		return g_string_free_to_bytes(g_steal_pointer(&list));
	error_set(error, ERROR_FAILED, "list command: %s", runner->main->cause);
	return NULL;
}

static GPtrArray *ask_tm1(const DimensionSpec *spec, void *context, GError **error)
{
	const Runner *runner = context;
	Tm1Set set = { spec->mdx, spec->mdx ? NULL : spec->name, spec->subset };
	return tm1_list(runner->plan->tm1, runner->options->instance, &set, error);
}

/* The run has begun, so signals, the deadline and `cancel` must be heard meanwhile. */
static bool heed(void *context, GError **error)
{
	Runner *runner = context;
	if (g_get_monotonic_time() >= loop_now(runner->loop) + INPUT_PATIENCE_MS * G_TIME_SPAN_MILLISECOND) {
		loop_turn(runner->loop, 0);
		journal_flush(runner->journal);
	}
	return runner->stop.reason == STOP_NONE || error_set(error, ERROR_FAILED, "%s", runner->stop_cause);
}

static bool await_input(int fd, void *runner, GError **error)
{
	while (heed(runner, error))
		if (poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, INPUT_PATIENCE_MS) > 0)
			return true;
	return false;
}

bool steps_make_plan(Runner *runner, GError **error)
{
	tm1_heed(runner->plan->tm1, runner->journal ? heed : NULL, runner);
	return plan_make(runner->plan, runner->run, runner->past,
			 &(Providers){ run_list, ask_tm1, runner->journal ? await_input : NULL, runner },
			 error);
}

/* The last steps run even when the state has failed, with as much of a response as is known then. */
static json_t *response_so_far(Runner *runner)
{
	g_autoptr(GError) error = NULL;
	json_t *response = journal_flush(runner->journal)
				   ? ending_preview(runner->store, runner->run, runner->stop, &error)
				   : NULL;
	if (response)
		return response;
	if (error)
		stop_on_error(runner, error);
	return json_pack("{sI so ss si so s{} s{} s[]}", "run", (json_int_t)runner->run->id, "name",
			 json_from_text(runner->run->name), "outcome", "failure", "exit_status",
			 runner->stop.exit_status, "summary", json_from_text(runner->stop_cause), "tasks",
			 "counters", "messages");
}

/* In memory, as the disk may be what has failed. Returns the path at which a keeper can open *fd. */
static char *offer(const json_t *response, int *fd, GError **error)
{
	g_autoptr(GString) json = g_string_new(NULL);
	json_append(json, response);
	g_string_append_c(json, '\n');
	*fd = memfd_create("response", MFD_CLOEXEC);
	if (*fd >= 0 && fd_write_at(*fd, json->str, json->len, 0))
		return g_strdup_printf("/proc/%d/fd/%d", getpid(), *fd);
	error_set_errno(error, ERROR_SYSTEM, "cannot pass on the response");
	return NULL;
}

static void run_with_response(Runner *runner, Step step, const json_t *response, unsigned bit)
{
	g_autoptr(GError) error = NULL;
	AUTO_FD int fd = -1;
	g_autofree char *path = step.script ? offer(response, &fd, &error) : NULL;
	step.input = path;
	if (error)
		stop_on_error(runner, error);
	run_step_once(runner, step, bit);
}

void steps_run_last(Runner *runner)
{
	const Options *options = runner->options;
	if (options->on_success || options->on_failure) {
		g_autoptr(json_t) response = response_so_far(runner);
		if (json_number_at(response, "exit_status") == 0)
			run_with_response(runner,
					  (Step){ .name = "on-success", .script = options->on_success },
					  response, DONE_ON_SUCCESS);
		else
			run_with_response(runner,
					  (Step){ .name = "on-failure", .script = options->on_failure },
					  response, 0);
	}
	if (options->epilog) {
		g_autoptr(json_t) response = response_so_far(runner);
		run_with_response(runner, (Step){ .name = "epilog", .script = options->epilog }, response, 0);
	}
}

bool steps_check(const Scope *scope, GError **error)
{
	const Options *options = scope->options;
	if (!options->prolog && !options->on_success && !options->on_failure && !options->epilog &&
	    !plan_runs_command(options))
		return true;
	g_autoptr(GString) arguments = g_string_new(NULL);
	g_autoptr(GString) variables = g_string_new(NULL);
	/* It checks every step of the run, whichever script it is given. */
	return work_step_command(scope, "", 1, &(Command){ arguments, variables }, error);
}
