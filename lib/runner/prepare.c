/* The first half of runner.h: all that comes before a run begins. */
#include "background/dispatcher.h"
#include "background/standing.h"
#include "base/fd.h"
#include "runner/dealing.h"
#include "runner/graph.h"
#include "runner/job.h"
#include "runner/steps.h"
#include "runner/surroundings.h"
#include "settings/rules.h"
#include "settings/verb.h"
#include "store/ending.h"
#include "work/body.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static Runner *runner_new(const Options *options)
{
	Runner *runner = g_new0(Runner, 1);
	runner->options = options;
	runner->signals.fd = -1;
	runner->suspects = g_array_new(false, false, sizeof(Suspect));
	runner->descriptor_limit = surroundings_prepare();
	return runner;
}

static Run *run_of(const Options *options)
{
	time_t now = time(NULL);
	struct tm local;
	char today[sizeof "-2147483648-12-31"];
	strftime(today, sizeof today, "%F", localtime_r(&now, &local));

	Run *run = g_new0(Run, 1);
	run->name = g_strdup(options->name);
	run->verb = g_strdup(verb_name(options->verb));
	run->folder = g_get_current_dir();
	run->today = g_strdup(today);
	run->definition = options_save(options);
	run->from_stream = options->verb == VERB_PIPE || plan_reads_stdin(options);
	return run;
}

static bool check_needs(Runner *runner, GError **error)
{
	runner->past = store_open_existing(runner->options->state, error);
	if (!runner->past) {
		g_prefix_error(error, "--after: ");
		return false;
	}
	g_autoptr(GArray) needs = job_find_needs(runner, error);
	return needs != NULL;
}

static bool open_stores(Runner *runner, GError **error)
{
	const Options *options = runner->options;
	if (!options->dry_run) {
		runner->store = runner->past = store_open(options->state, error);
		return runner->store != NULL;
	}
	if (options->after->len > 0)
		return check_needs(runner, error);
	if (options->name && store_exists(options->state) &&
	    !(runner->past = store_open(options->state, error)))
		return false;
	return !plan_runs_command(options) || (runner->store = store_open_throwaway(error));
}

static bool claim_name(Runner *runner, GError **error)
{
	const Options *options = runner->options;
	bool waits = options->if_running == IF_RUNNING_WAIT;
	/* A new job does its waiting in the background. */
	bool waits_later = waits && options->verb == VERB_SUBMIT && !runner->restored;
	runner->has_name = !options->name || options->dry_run ||
			   run_claim_name(runner->store, options->name, waits && !waits_later, error);
	if (!runner->has_name && waits_later && (*error)->code == ERROR_BUSY)
		g_clear_error(error);
	return !*error;
}

/* A list command is one of the run's steps, and a file may be what the prolog is there to make. */
static bool plans_later(const Options *options)
{
	return plan_runs_command(options) ||
	       (options->prolog && !options->dry_run && plan_reads_file(options));
}

static bool check_input_is_kept(const Options *options, GError **error)
{
	return !options->detach || !plans_later(options) || !plan_reads_stdin(options) ||
	       error_set(error, ERROR_INPUT,
			 "--detach lets go of standard input before this run would read it: "
			 "name a file with --from");
}

static bool inherit_steps(Runner *runner, GError **error)
{
	if (!runner->run->once_key || !runner->past)
		return true;
	runner->steps_inherited = past_steps(runner->past, runner->run);
	if (runner->options->prolog && (runner->steps_inherited & (DONE_TASKS | DONE_PROLOG)) == DONE_TASKS)
		return error_set(error, ERROR_INPUT,
				 "tasks were completed under --once %s with no --prolog, and one might now "
				 "empty what they filled: leave it out, or give another key",
				 runner->run->once_key);
	return plan_check_key(runner->plan, runner->run, runner->past, error);
}

/* Someone who forgot the list would otherwise take the wait for a hang. */
static void ask_for_input(const Options *options)
{
	bool reads_stdin = options->verb == VERB_PIPE ? !dealing_path(options) : plan_reads_stdin(options);
	if (!options->quiet && reads_stdin && isatty(STDIN_FILENO) && isatty(STDERR_FILENO))
		fprintf(stderr, "partrun: type %s and end with Ctrl-D, or pipe them in, or give -f FILE\n",
			options->verb == VERB_PIPE ? "the rows" : "the elements, one a line,");
}

Runner *runner_prepare(Options *options, GError **error)
{
	g_autoptr(Runner) runner = runner_new(options);
	if (options->task_file &&
	    (!(runner->flow = graph_read(options, error)) || !rules_check_name(options, error)))
		return NULL;
	if (!body_check(options, plan_reads_stdin(options), error) || !body_read_file(options, error))
		return NULL;
	Run *run = runner->run = run_of(options);
	Plan *plan = runner->plan = plan_new(options, run);
	plan->flow = runner->flow;
	if (!check_input_is_kept(options, error) || !steps_check(&plan->scope, error) ||
	    (options->once && !(run->once_key = work_once_key(&plan->scope, error))))
		return NULL;
	if (!open_stores(runner, error) || !claim_name(runner, error) || !inherit_steps(runner, error))
		return NULL;
	ask_for_input(options);
	if (!plans_later(options) && !steps_make_plan(runner, error))
		return NULL;
	return g_steal_pointer(&runner);
}

static bool restore_options(Runner *runner, const Run *run, GError **error)
{
	Verb verb;
	if (!verb_from_name(run->verb, &verb, error))
		return false;
	runner->restored = options_restore(verb, run->definition, runner->options, error);
	runner->options = runner->restored;
	return runner->restored != NULL;
}

static bool enter_folder(const char *folder, GError **error)
{
	if (chdir(folder) < 0)
		return error_set_errno(error, ERROR_INPUT, "cannot enter the run's folder %s", folder);
	g_setenv("PWD", folder, true);
	return true;
}

Runner *runner_prepare_resume(const Options *options, void (*limit_wait)(int64_t ms), GError **error)
{
	g_autoptr(Runner) runner = runner_new(options);
	Store *store = runner->store = runner->past = store_open_existing(options->state, error);
	g_autoptr(Run) found = store ? run_find(store, g_ptr_array_index(options->operands, 0), error) : NULL;
	if (!found || !restore_options(runner, found, error))
		return NULL;
	limit_wait(runner->options->deadline_ms);
	if (!run_claim(store, found->id, runner->options->if_running == IF_RUNNING_WAIT, error))
		return NULL;

	/* Only now can it no longer change. */
	Run *run = runner->run = run_load(store, found->id, error);
	if (!run)
		return NULL;
	if (run_is_waiting(run)) {
		error_set(error, ERROR_BUSY, "run %" PRId64 " is still waiting to start", run->id);
		return NULL;
	}
	if (run->exit_status == 0)
		return (runner->response = response_read(store, run->id, error)) ? g_steal_pointer(&runner)
										 : NULL;
	if (runner->options->verb == VERB_PIPE) {
		error_set(error, ERROR_INPUT,
			  "a run of `pipe` cannot be resumed: a stream cannot be replayed");
		return NULL;
	}
	runner->plan = plan_new(runner->options, run);
	if (run->once_key)
		runner->steps_inherited = past_steps(store, run);
	if (!claim_name(runner, error) || !past_check_latest(store, run, error) ||
	    !enter_folder(run->folder, error) || !body_read_file(runner->restored, error) ||
	    (run->fields && !plan_restore(runner->plan, run, store, error)))
		return NULL;
	Job job = job_of(runner);
	return runner->options->verb != VERB_SUBMIT || jobs_rejoin(store, run, &job, error)
		       ? g_steal_pointer(&runner)
		       : NULL;
}

static bool adopt_standing(Runner *runner, GError **error)
{
	Standing standing;
	g_auto(GStrv) variables = environment_read(runner->store, runner->run->id, &standing, error);
	if (!variables)
		return false;
	store_remove(runner->store, FILE_ENVIRONMENT, runner->run->id);
	runner->descriptor_limit = standing_adopt(&standing);
	return true;
}

static bool prepare_job(Runner *runner, GError **error)
{
	Run *run = runner->run;
	if (!adopt_standing(runner, error) || !restore_options(runner, run, error) ||
	    !enter_folder(run->folder, error))
		return false;
	runner->plan = plan_new(runner->options, run);
	return inherit_steps(runner, error) && steps_make_plan(runner, error);
}

Runner *runner_prepare_job(const Options *options, int64_t id, GError **error)
{
	g_autoptr(Runner) runner = runner_new(options);
	Store *store = runner->store = runner->past = store_open_existing(options->state, error);
	/* The dispatcher's cue. */
	fd_read_some(STDIN_FILENO, &(char){ 0 }, 1);
	runner->run = store ? jobs_start(store, id, error) : NULL;
	runner->is_background = true;
	g_autoptr(GError) failure = NULL;
	if (!runner->run || prepare_job(runner, &failure))
		return runner->run ? g_steal_pointer(&runner) : NULL;
	if (ending_abort(store, id, true, failure, error))
		dispatcher_ensure(store, error);
	return NULL;
}

const Options *runner_options(const Runner *runner)
{
	return runner->options;
}

void runner_free(Runner *runner)
{
	if (!runner)
		return;
	if (runner->past != runner->store)
		store_close(runner->past);
	store_close(runner->store);
	plan_free(runner->plan);
	flow_free(runner->flow);
	g_array_unref(runner->suspects);
	run_free(runner->run);
	options_free(runner->restored);
	task_free(runner->main);
	g_free(runner->stop_cause);
	json_decref(runner->response);
	g_clear_error(&runner->error);
	g_free(runner);
}
