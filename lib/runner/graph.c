#include "runner/graph.h"

#include "base/show.h"
#include "flow/schedule.h"
#include "runner/attempt.h"
#include "runner/feed.h"
#include "runner/main_row.h"
#include "runner/mixed.h"
#include "runner/stop.h"
#include "runner/tasks.h"

enum {
	/* Then the loop gets a turn. */
	TURNS_AT_ONCE = 1024,
};

typedef struct {
	const Roster *roster;
	Schedule *schedule;
} Source;

static void note_end(Phase *phase, const Task *task, bool succeeded)
{
	schedule_end(((Source *)phase->context)->schedule, (guint)task->number - 1, succeeded);
	phase->has_news = true;
}

/* Those that wait for a task need its file, but not its turn on standard output: under --keep-order that may
 * come only after theirs. */
static void note_if_succeeded(Phase *phase, const Task *task)
{
	if (task->stage == STAGE_DELIVERING && !phase->runner->options->output_file)
		note_end(phase, task, true);
}

static void on_ended(void *context, Task *task, const Ending *ending)
{
	attempt_events.ended(context, task, ending);
	note_if_succeeded(((Runner *)context)->phase, task);
}

static void on_finished(Phase *phase, const Task *task)
{
	note_end(phase, task,
		 task->state == TASK_COMPLETED || (task->state == TASK_SKIPPED && task->earlier.run));
}

static char *name_of(const Source *source, guint task)
{
	return show_excerpt(roster_entry(source->roster, task)->records);
}

static void skip(Phase *phase, Task *task, const Turn *turn)
{
	g_autofree char *name = name_of(phase->context, turn->other);
	g_autofree char *cause = g_strdup_printf("its predecessor %s did not complete", name);
	phase_skip(phase, task, cause);
}

/* Running it again is no remedy: a process may add to what it finds, or send mail. */
static void warn_if_outdated(Phase *phase, const Turn *turn)
{
	if (turn->other == turn->task)
		return;
	g_autofree char *name = name_of(phase->context, turn->task);
	g_autofree char *other = name_of(phase->context, turn->other);
	main_row_say(phase->runner, SEVERITY_WARNING,
		     "task %s was not run again: it had completed without its predecessor %s, which has run "
		     "only now",
		     name, other);
}

static void take_turn(Phase *phase, const Turn *turn)
{
	const Source *source = phase->context;
	Task *task = feed_task(phase->runner, roster_entry(source->roster, turn->task));
	if (turn->kind == TURN_DONE)
		warn_if_outdated(phase, turn);
	if (!task) {
		schedule_end(source->schedule, turn->task, turn->kind == TURN_DONE);
	} else if (turn->kind == TURN_SKIP) {
		skip(phase, task, turn);
	} else {
		g_auto(Definition) definition = definition_decode(task->records);
		task->execution_us = definition.timeout_ms * G_TIME_SPAN_MILLISECOND;
		phase_add(phase, task);
		note_if_succeeded(phase, task);
	}
}

/* A task is chosen only once a thread is free for it, when all that might come before it is known. */
static enum Supply supply(Phase *phase)
{
	const Source *source = phase->context;
	for (int turns = 0; turns < TURNS_AT_ONCE; turns++) {
		EngineLoad load = engine_load(phase->engine);
		Turn turn;
		if (load.halted || phase->held ||
		    !schedule_next(source->schedule, load.active + load.queued < (size_t)load.at_once, &turn))
			return schedule_is_spent(source->schedule) ? SUPPLY_OVER : SUPPLY_LATER;
		take_turn(phase, &turn);
	}
	return SUPPLY_NOW;
}

static bool *find_done(const Plan *plan, const Roster *roster)
{
	bool *done = g_new(bool, roster->entries->len);
	for (guint task = 0; task < roster->entries->len; task++) {
		const Entry *entry = roster_entry(roster, task);
		done[task] = plan_progress(plan, entry->number).done || entry_is_done(entry);
	}
	return done;
}

static bool find_priorities(Runner *runner, const Roster *roster, double **priorities, GError **error)
{
	const Options *options = runner->options;
	if (options->order != ORDER_LONGEST_FIRST)
		return true;
	/* The store is the journal's while that has anything to write. */
	Store *past = journal_flush(runner->journal) ? runner->store : NULL;
	*priorities = graph_priorities(roster, past, options->name, error);
	return *priorities != NULL;
}

static void watch(Runner *runner, const Roster *roster, const double *priorities)
{
	g_autofree bool *done = find_done(runner->plan, roster);
	g_autoptr(Schedule) schedule = schedule_new(roster->dag, priorities, done);
	g_autoptr(Binder) binder = binder_new(&runner->plan->scope);
	ExecutorEvents events = attempt_events;
	events.ended = on_ended;
	tasks_watch(&(Phase){
		.runner = runner,
		.executor = mixed_executor_new(runner, binder, &events),
		.supply = supply,
		.finished = on_finished,
		.context = &(Source){ roster, schedule },
	});
}

void graph_run(Runner *runner)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Roster) roster = roster_new();
	g_autofree double *priorities = NULL;
	for (Entry entry; manifest_take(runner->plan->manifest, &entry);)
		roster_add(roster, &entry);
	if (graph_void_result(runner->options, &error) && dag_close(roster->dag, NULL, &error) &&
	    find_priorities(runner, roster, &priorities, &error))
		watch(runner, roster, priorities);
	else
		stop_on_error(runner, error);
}
