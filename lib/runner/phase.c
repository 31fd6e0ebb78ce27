#include "runner/phase.h"

#include "runner/attempt.h"
#include "runner/main_row.h"
#include "runner/stop.h"

enum {
	/* Then the loop gets a turn, so that a thousand starts do not hold up a signal. */
	STARTS_PER_TURN = 32,
	/* While a limit runs, main wakes this often, so as to know since when it was suspended. */
	PULSE_US = 100000,
	SUSPENDED_US = G_TIME_SPAN_SECOND,
};

void phase_begin(Phase *phase)
{
	phase->engine = engine_new(&phase->policy);
	phase->runner->phase = phase;
	stop_bound_phase(phase->runner, phase->is_cleanup);
}

void phase_add(Phase *phase, Task *task)
{
	phase->bytes += task->size;
	engine_add(phase->engine, task, loop_now(phase->runner->loop));
}

void phase_skip(Phase *phase, Task *task, const char *cause)
{
	task_set_cause(task, cause);
	phase->bytes += task->size;
	engine_skip(phase->engine, task, loop_now(phase->runner->loop));
}

void phase_add_step(Phase *phase, int thread)
{
	Task *task = task_new(0, thread, "", 0, 0);
	task->attempt = phase->runner->run->attempt - 1;
	phase_add(phase, task);
}

static void finish(Phase *phase, Task *task)
{
	Runner *runner = phase->runner;
	phase->failed |= task->state != TASK_COMPLETED;
	if (phase->step) {
		main_row_note_step(runner, task);
	} else {
		output_failure(runner->output, task);
		output_pass(runner->output, task->number);
		journal_finish(runner->journal, task);
		vault_forget(runner->plan->vault, task->number);
		runner->completed += task->state == TASK_COMPLETED;
	}
	phase->ended[task->state]++;
	phase->bytes -= task->size;
	if (task->pinned && !phase->step && phase->executor->release)
		phase->executor->release(phase->executor, task->thread);
	if (phase->finished) {
		phase->finished(phase, task);
		phase->has_news = true;
	}
	spool_free(task->last_body);
	task_free(task);
}

static void record(Phase *phase, Task *task)
{
	/* Past the first few, a task gets its row when it starts: one write instead of two. */
	if (!phase->step && (phase->announcing || task->attempt > 0))
		journal_touch(phase->runner->journal, task);
}

/* Returns whether there may be more to do at once. */
static bool act(Phase *phase)
{
	Action action;
	for (int starts = 0; starts < STARTS_PER_TURN;) {
		if (!engine_next(phase->engine, loop_now(phase->runner->loop), &action))
			return false;
		switch (action.kind) {
		case ACTION_START:
			attempt_start(phase, action.task);
			starts++;
			break;
		case ACTION_STOP:
			attempt_stop(phase, &action);
			break;
		case ACTION_RECORD:
			record(phase, action.task);
			break;
		case ACTION_DELIVER:
			attempt_deliver(phase, action.task);
			break;
		case ACTION_DISCARD:
			attempt_discard(phase, &action);
			break;
		case ACTION_FINISH:
			finish(phase, action.task);
			break;
		case ACTION_POLL:
			journal_poll(phase->runner->journal);
			break;
		}
	}
	return true;
}

/* The rows, and the list, are in the state before any child is. */
static void announce(Phase *phase)
{
	phase->announcing = true;
	engine_hold(phase->engine, true);
	phase->supply(phase);
	act(phase);
	phase->announcing = false;
	journal_flush(phase->runner->journal);
}

/* A slow disk or reader holds back new starts and the tasks' own writes, and never the timeouts. */
static void apply_back_pressure(Phase *phase)
{
	Runner *runner = phase->runner;
	phase->held = !phase->step && (journal_is_full(runner->journal) || output_is_full(runner->output));
	engine_hold(phase->engine, phase->held);
	phase->paused = output_is_flooded(runner->output, phase->paused);
	phase->executor->pause(phase->executor, phase->paused);
	engine_excuse_silence(phase->engine, phase->paused, loop_now(runner->loop));
}

static void turn(Phase *phase, bool waits)
{
	Loop *loop = phase->runner->loop;
	int64_t before = loop_now(loop);
	int64_t wake_at = engine_wake_at(phase->engine);
	int64_t until = wake_at == NEVER ? NEVER : MIN(wake_at, before + PULSE_US);
	loop_turn(loop, waits ? until : 0);
	int64_t late = loop_now(loop) - MAX(until, before);
	if (late > SUSPENDED_US)
		engine_excuse_absence(phase->engine, late, loop_now(loop));
}

bool phase_run(Phase *phase)
{
	Runner *runner = phase->runner;
	if (phase->supply)
		announce(phase);
	while (phase->is_cleanup && act(phase))
		continue;
	for (;;) {
		apply_back_pressure(phase);
		bool busy = act(phase);
		bool halted = engine_load(phase->engine).halted;
		phase->has_news = false;
		enum Supply supply = phase->supply && !halted ? phase->supply(phase) : SUPPLY_OVER;
		busy = busy || act(phase) || supply == SUPPLY_NOW || phase->has_news;

		EngineLoad load = engine_load(phase->engine);
		if (supply == SUPPLY_OVER && load.tasks == load.delivering) {
			output_release(runner->output);
			busy = act(phase) || busy;
			if (engine_load(phase->engine).tasks == 0)
				break;
		}
		turn(phase, !busy && halted == load.halted);
	}
	runner->phase = NULL;
	g_clear_pointer(&phase->engine, engine_free);
	return !phase->failed;
}

void phase_halt(Phase *phase)
{
	engine_halt(phase->engine, loop_now(phase->runner->loop));
}

void phase_stop(Phase *phase)
{
	phase->stopped = true;
	engine_stop(phase->engine, loop_now(phase->runner->loop));
}

void phase_hurry(Phase *phase)
{
	if (phase->executor->hurry)
		phase->executor->hurry(phase->executor);
}

static void obey_request(void *context, int64_t number, TaskState state)
{
	Runner *runner = context;
	if (number == 0 && state == TASK_CANCELLED)
		stop_on_request(runner);
	Phase *phase = runner->phase;
	Task *task = phase && number > 0 ? engine_find(phase->engine, number) : NULL;
	if (task && state == TASK_CANCELLED)
		engine_cancel(phase->engine, task, loop_now(runner->loop));
	else if (task)
		engine_ready(phase->engine, task, loop_now(runner->loop));
}

static void note_poll(void *context, int64_t as_of)
{
	Runner *runner = context;
	if (!runner->phase)
		return;
	engine_polled(runner->phase->engine, as_of);
	attempt_honour_pledges(runner, as_of);
}

static void fail_on_journal(void *context, const GError *error)
{
	Runner *runner = context;
	runner->error = g_error_copy(error);
	stop_on_error(runner, error);
}

const JournalEvents phase_journal_events = { obey_request, note_poll, fail_on_journal };

static void note_delivery(void *context, Task *task, bool delivered)
{
	const Runner *runner = context;
	TaskState lost = runner->stop.reason == STOP_ERROR ? TASK_FAILED : TASK_CANCELLED;
	if (!delivered)
		task_set_cause(task, "its output could not be delivered");
	engine_delivered(runner->phase->engine, task, delivered ? TASK_COMPLETED : lost,
			 loop_now(runner->loop));
}

static void fail_on_output(void *runner, const GError *error, bool closed)
{
	if (closed)
		stop_on_closed_output(runner);
	else
		stop_on_error(runner, error);
}

const SinkEvents phase_output_events = { note_delivery, fail_on_output };
