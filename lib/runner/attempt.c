#include "runner/attempt.h"

#include "output/capture.h"
#include "runner/stop.h"
#include "runner/tally.h"

enum {
	LIST_LIMIT = INT32_MAX,
};

typedef struct Attempt {
	Capture capture;
	Tally tally;
	char *cause; /* the executor's */
} Attempt;

Binding attempt_binding(const Task *task)
{
	return (Binding){ task->number, task->attempt, task->thread, task->records, task->count, NULL };
}

/* NULL with no error if the output is not for a file. */
static char *output_path(const Phase *phase, const Task *task, GError **error)
{
	const Runner *runner = phase->runner;
	if (phase->step || !runner->options->output_file)
		return NULL;
	Binding binding = attempt_binding(task);
	return work_output_path(runner->plan->work, &binding, error);
}

static void on_started(void *context, Task *task)
{
	const Runner *runner = context;
	engine_started(runner->phase->engine, task, g_get_monotonic_time());
}

static void on_report(void *context, Task *task, const Report *report)
{
	const Runner *runner = context;
	Tally *tally = &task->current->tally;
	int64_t now = MAX(loop_now(runner->loop), task->started_at);
	engine_alive(task, now);
	switch (report->kind) {
	case REPORT_READY:
	case REPORT_DONE:
		engine_ready(runner->phase->engine, task, now);
		break;
	case REPORT_INFO:
		tally_message(tally, SEVERITY_INFO, report->text);
		break;
	case REPORT_WARNING:
		tally_message(tally, SEVERITY_WARNING, report->text);
		break;
	case REPORT_ERROR:
	case REPORT_FAILED:
		if (*report->text)
			tally_message(tally, SEVERITY_ERROR, report->text);
		break;
	case REPORT_COUNT:
		tally_count(tally, report->text, report->amount);
		break;
	case REPORT_PROGRESS:
		task->progress_done = report->done;
		task->progress_total = report->total;
		if (!runner->phase->step)
			journal_touch(runner->journal, task);
		break;
	}
}

static bool gather(GString *list, const char *bytes, size_t size, GError **error)
{
	if (list->len + size > LIST_LIMIT)
		return error_set(error, ERROR_SYSTEM,
				 "--from-command printed more than 2 GiB, the most that a list may be");
	g_string_append_len(list, bytes, (gssize)size);
	return true;
}

static void on_output(void *context, Task *task, Stream stream, const char *bytes, size_t size)
{
	Runner *runner = context;
	const Phase *phase = runner->phase;
	engine_alive(task, MAX(loop_now(runner->loop), task->started_at));
	g_autoptr(GError) error = NULL;
	if (phase->gather && stream == STREAM_OUTPUT)
		gather(phase->gather, bytes, size, &error);
	else
		capture_write(&task->current->capture, phase->step && !phase->prints ? STREAM_ERRORS : stream,
			      bytes, size, &error);
	/* That stops this attempt too, so it cannot complete with part of its output missing. */
	if (error)
		stop_on_error(runner, error);
}

static void on_ended(void *context, Task *task, const Ending *ending)
{
	const Runner *runner = context;
	task->current->cause = g_strdup(ending->cause);
	engine_ended(runner->phase->engine, task, ending, g_get_monotonic_time());
}

const ExecutorEvents attempt_events = { on_started, on_report, on_output, on_ended };

void attempt_start(Phase *phase, Task *task)
{
	Runner *runner = phase->runner;
	Attempt *attempt = g_new(Attempt, 1);
	*attempt = (Attempt){
		.tally = { .journal = runner->journal, .options = runner->options, .task = task }
	};
	capture_init(&attempt->capture, runner->output, runner->journal, task, phase->step);
	task->current = attempt;
	task->progress_done = task->progress_total = 0;
	if (task->cause) {
		g_autofree char *text =
			g_strdup_printf("retried after attempt %d: %s", task->attempt - 1, task->cause);
		journal_message(runner->journal, task, SEVERITY_INFO, text);
		task_set_cause(task, NULL);
	}

	g_autoptr(GError) error = NULL;
	g_autofree char *path = output_path(phase, task, &error);
	if (path)
		capture_into_file(&attempt->capture, path, &error);
	if (!error) {
		phase->executor->start(phase->executor, task);
		return;
	}
	on_ended(runner, task, &(Ending){ ENDED_FAILED, NO_EXIT_CODE, error->message });
	stop_on_error(runner, error);
}

static void attempt_free(Task *task)
{
	g_autofree Attempt *attempt = g_steal_pointer(&task->current);
	tally_close(&attempt->tally);
	g_free(attempt->cause);
}

void attempt_deliver(Phase *phase, Task *task)
{
	if (task->current) {
		capture_deliver(&task->current->capture);
		attempt_free(task);
		return;
	}
	/* The plan has checked the path. */
	g_autofree char *path = output_path(phase, task, NULL);
	output_replay(phase->runner->output, task, path);
}

static char *cause_of_timeout(const Phase *phase, const Task *task, TaskState verdict)
{
	const char *stage = task->ready_at ? "execution" : "initiation";
	bool stalled = verdict == TASK_STALLED;
	g_autofree char *key = g_strconcat(stalled ? "stall" : stage, "_timeout", NULL);
	g_autofree char *setting = options_cite(phase->runner->options, key);
	return g_strdup_printf("thread %d %s in %s: it %s (%s)", task->thread,
			       stalled ? "stalled" : "timed out", stage,
			       stalled          ? "gave no sign of life"
			       : task->ready_at ? "did not finish"
						: "did not report ready",
			       setting);
}

static char *cause_of(const Phase *phase, const Task *task, TaskState verdict)
{
	if (verdict != TASK_CANCELLED && !task_state_is_timeout(verdict))
		return g_strdup(task->current->cause);
	g_autofree char *cause = verdict != TASK_CANCELLED ? cause_of_timeout(phase, task, verdict)
				 : phase->stopped          ? g_strdup("was stopped with the run")
							   : g_strdup("was cancelled in the status table");
	const char *hint = phase->executor->hint(phase->executor);
	return hint ? g_strconcat(cause, "; ", hint, NULL) : g_steal_pointer(&cause);
}

static void tell_cause(Phase *phase, Task *task, TaskState verdict)
{
	Runner *runner = phase->runner;
	g_autofree char *cause = cause_of(phase, task, verdict);
	task_set_cause(task, cause);
	bool told = g_strcmp0(cause, task->current->tally.first_error) == 0 ||
		    (verdict == TASK_CANCELLED && phase->stopped && !phase->step);
	if (told)
		return;
	g_autofree char *text = phase->step ? g_strconcat(phase->step, ": ", cause, NULL) : NULL;
	journal_message(runner->journal, task, SEVERITY_ERROR, text ? text : cause);
}

void attempt_discard(Phase *phase, const Action *action)
{
	Task *task = action->task;
	capture_discard(&task->current->capture);
	if (action->verdict != TASK_SCHEDULED) {
		tell_cause(phase, task, action->verdict);
	} else if (!phase->told_of_no_room) {
		phase->told_of_no_room = true;
		runner_say(phase->runner, SEVERITY_WARNING, "ran fewer tasks at once, for want of room (%s)",
			   task->current->cause);
	}
	attempt_free(task);
}
