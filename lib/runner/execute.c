/* The second half of runner.h: a run from its beginning to its response. */
#include "background/dispatcher.h"
#include "runner/feed.h"
#include "runner/graph.h"
#include "runner/main_row.h"
#include "runner/steps.h"
#include "runner/stop.h"
#include "runner/tasks.h"
#include "store/ending.h"
#include "store/prune.h"

#include <unistd.h>

static bool open_output(Runner *runner, GError **error)
{
	if (runner->is_background && !detach_output_open(runner->store, runner->run->id, error))
		return false;
	g_autofree char *scratch = store_path(runner->store, FILE_SCRATCH, runner->run->id);
	runner->scratch = scratch_new(scratch);
	Archive *archive = NULL;
	if (runner->run->once_key) {
		archive = archive_open(runner->store, runner->run->id, error);
		if (!archive)
			return false;
		journal_depend_on(runner->journal, archive_fd(archive));
	} else if (runner->is_background && runner->options->verb != VERB_SUBMIT) {
		/* A job's one task is completed only as its run ends, which syncs the output. */
		journal_depend_on(runner->journal, STDOUT_FILENO);
	}
	runner->output = output_new(runner->loop, runner->options, runner->scratch, archive,
				    &phase_output_events, runner, error);
	return runner->output != NULL;
}

static bool begin(Runner *runner, int64_t began_at, GError **error)
{
	const Options *options = runner->options;
	Store *store = runner->store;
	Run *run = runner->run;
	BroodSetup brood = { options->stop_signal, options->grace_ms, runner->descriptor_limit,
			     store->locks.keeper_fd };
	if (!(runner->loop = loop_new(error)) || !stop_watch(runner, began_at, error) ||
	    !(runner->brood = brood_new(runner->loop, &brood, error)) ||
	    !(runner->is_background ||
	      (run->id ? run_reopen(store, run, error) : run_begin(store, run, false, error))))
		return false;
	runner->plan->scope.run = run->id;
	runner->journal =
		journal_new(runner->loop, store, run, options->poll_interval_ms * G_TIME_SPAN_MILLISECOND,
			    &phase_journal_events, runner, error);
	if (!runner->journal || !open_output(runner, error))
		return false;
	main_row_show(runner, NULL);
	return true;
}

static void drain_output(Runner *runner)
{
	output_release(runner->output);
	while (!output_is_idle(runner->output))
		loop_turn(runner->loop, NEVER);
}

static void dismantle(Runner *runner)
{
	g_clear_pointer(&runner->brood, brood_free);
	g_clear_pointer(&runner->journal, journal_free);
	g_clear_pointer(&runner->lookout, lookout_close);
	g_clear_pointer(&runner->output, output_free);
	g_clear_pointer(&runner->scratch, scratch_free);
	if (runner->loop)
		stop_unwatch(runner);
	g_clear_pointer(&runner->loop, loop_free);
}

static bool make_plan(Runner *runner, GError **error)
{
	if (!journal_flush(runner->journal))
		return error_set(error, ERROR_FAILED, "%s", runner->stop_cause);
	return steps_make_plan(runner, error);
}

static bool have_plan(Runner *runner)
{
	if (runner->plan->work)
		return true;
	/* What the caller of a resume has on standard input is not the run's list. */
	if (runner->restored && plan_reads_stdin(runner->options))
		return false;
	g_autoptr(GError) error = NULL;
	if (make_plan(runner, &error)) {
		feed_store_plan(runner);
		return true;
	}
	bool is_told =
		error->code == ERROR_FAILED && (runner->main->cause || runner->stop.reason != STOP_NONE);
	if (!is_told)
		stop_on_error(runner, error);
	return false;
}

/* Hears first what has come up since the loop last turned. */
static bool is_stopped(Runner *runner)
{
	stop_catch_up(runner);
	return runner->stop.reason != STOP_NONE;
}

static void run_phases(Runner *runner)
{
	if (runner->plan->work)
		feed_store_plan(runner);
	if (!is_stopped(runner) && steps_run_prolog(runner) && !is_stopped(runner) && have_plan(runner) &&
	    !is_stopped(runner))
		tasks_run(runner);
	if (!runner->run->input_ended && plan_reads_stdin(runner->options))
		main_row_say(runner, SEVERITY_ERROR,
			     "the run never saw the end of its input, so there may be elements that it knows "
			     "nothing of");
	steps_run_last(runner);
	drain_output(runner);
}

/* Processes and files go first: nobody clears up after a run whose record is closed. */
static void conclude(Runner *runner)
{
	g_clear_pointer(&runner->brood, brood_free);
	scratch_empty(runner->scratch);
	g_autoptr(GError) error = NULL;
	if (runner->is_background && !detach_output_close(runner->store, runner->run->id, &error))
		stop_on_error(runner, error);
	if (!journal_flush_last(runner->journal))
		return;
	runner->response = ending_record(runner->store, runner->run, runner->stop, &runner->error);
	if (runner->response)
		prune_old(runner->store, runner->run->name, runner->options->keep, &(Pruning){ 0 },
			  &runner->error);
}

Conclusion runner_execute(Runner *runner, int64_t began_at)
{
	bool can_speak = true;
	bool has_begun = !runner->response && begin(runner, began_at, &runner->error);
	if (has_begun) {
		run_phases(runner);
		can_speak = !sink_is_abandoned(runner->output->errors);
		conclude(runner);
		graph_conclude(runner);
	}
	dismantle(runner);
	/* A background run has no one to tell but its response. */
	if (runner->is_background && !has_begun && runner->error)
		ending_abort(runner->store, runner->run->id, true, runner->error, NULL);
	if (runner->store->has_jobs)
		dispatcher_ensure(runner->store, NULL);
	return (Conclusion){ g_steal_pointer(&runner->response), g_steal_pointer(&runner->error),
			     runner->signal, can_speak };
}

Plan *runner_rehearse(Runner *runner, int64_t began_at, GError **error)
{
	if (runner->plan->work)
		return runner->plan;
	if (begin(runner, began_at, error)) {
		make_plan(runner, error);
		drain_output(runner);
	}
	dismantle(runner);
	stop_expose();
	return runner->plan->work ? runner->plan : NULL;
}
