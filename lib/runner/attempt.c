#include "runner/attempt.h"

#include "base/duration.h"
#include "output/capture.h"
#include "runner/main_row.h"
#include "runner/stop.h"
#include "runner/tally.h"

enum {
	LIST_LIMIT = INT32_MAX,
};

typedef struct Attempt {
	Capture capture;
	Tally tally;
	char *cause;          /* the executor's */
	bool is_cause_told;   /* it is a message already */
	TaskState stopped_as; /* TASK_SCHEDULED unless it was told to stop */
	const char *hint;

	/* While it waits for its pledge to be stored. */
	GList pledge;
	int64_t pledged_at;
	void (*proceed)(void *argument);
	void *argument;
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
		return error_set(error, ERROR_INPUT,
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
	if (!error)
		return;
	stop_on_error(runner, error);
	/* The attempt must not complete with part of its output missing. */
	phase_stop(runner->phase);
}

static void on_pledge(void *context, Task *task, void (*proceed)(void *argument), void *argument)
{
	Runner *runner = context;
	Attempt *attempt = task->current;
	task->pledge = PLEDGE_OWN;
	attempt->pledge.data = attempt;
	attempt->pledged_at = g_get_monotonic_time();
	attempt->proceed = proceed;
	attempt->argument = argument;
	g_queue_push_tail_link(&runner->pledges, &attempt->pledge);
	journal_touch(runner->journal, task);
	journal_poll(runner->journal);
}

static void drop_pledge(Runner *runner, Attempt *attempt)
{
	if (attempt->pledge.data)
		g_queue_unlink(&runner->pledges, &attempt->pledge);
	attempt->pledge.data = NULL;
}

void attempt_honour_pledges(Runner *runner, int64_t as_of)
{
	while (runner->pledges.head && !runner->phase->stopped) {
		Attempt *attempt = runner->pledges.head->data;
		if (attempt->pledged_at >= as_of) {
			journal_poll(runner->journal);
			return;
		}
		drop_pledge(runner, attempt);
		attempt->proceed(attempt->argument);
	}
}

static void on_thread_back(void *context, int thread)
{
	const Runner *runner = context;
	if (runner->phase && !runner->phase->step)
		engine_thread_back(runner->phase->engine, thread);
}

static void on_distrust(void *context, int thread, int64_t since, const char *cause)
{
	g_array_append_vals(((Runner *)context)->suspects, &(Suspect){ thread, since, cause }, 1);
}

static void on_failed(void *runner, const GError *error)
{
	stop_on_error(runner, error);
}

/* Whether its success would set off something that the end of the run cannot take back. */
static bool has_consequences(const Runner *runner, const Task *task)
{
	return !runner->phase->step && !runner->options->url &&
	       (runner->flow || capture_holds_data(&task->current->capture));
}

static char *find_inserted_error(Runner *runner, const Task *task, GError **error)
{
	if (!runner->lookout)
		runner->lookout = lookout_open(runner->store, error);
	return runner->lookout ? lookout_find_error(runner->lookout, runner->run->id, task->number, error)
			       : NULL;
}

/* A worker that does not flush prints its elements' output as it exits, when that of each has been put away.
 */
static bool prints_too_late(const Runner *runner, const Task *task)
{
	return runner->phase->prints && runner->options->persistent &&
	       capture_holds_data(&task->current->capture);
}

#define TOO_LATE(option)                                                                                     \
	"the worker printed after its last answer, which " option                                            \
	" cannot keep: flush standard output before each `done`, and print anything else to standard error"

/* The failure of an attempt that ended well, if to deliver its output would lose data. */
static const Ending *object_to_output(const Runner *runner, const Task *task)
{
	static const Ending late = { ENDED_FAILED, NO_EXIT_CODE, TOO_LATE("--output-file") };
	static const Ending overtaken = { ENDED_REFUSED, NO_EXIT_CODE,
					  "its --output-file was written while it ran, and is left as it is: "
					  "that option is for what a task prints" };
	const Draft *draft = task->current->capture.draft;
	if (runner->options->output_file && prints_too_late(runner, task))
		return &late;
	/* A request cannot have written it, and must not be sent again for another's writing. */
	return draft && !runner->options->url && draft_is_overtaken(draft) ? &overtaken : NULL;
}

static void on_ended(void *context, Task *task, const Ending *ending)
{
	Runner *runner = context;
	Attempt *attempt = task->current;
	const Ending *objection = ending->kind == ENDED_OK ? object_to_output(runner, task) : NULL;
	if (objection)
		ending = objection;
	/* The run fails, as the next would print less. Its elements stay done, or each run would do them
	 * again. */
	if (ending->kind == ENDED_OK && runner->options->once && prints_too_late(runner, task))
		main_row_say(runner, SEVERITY_ERROR, TOO_LATE("--once"));
	drop_pledge(runner, attempt);
	g_autoptr(GError) error = NULL;
	char *inserted = ending->kind == ENDED_OK && has_consequences(runner, task)
				 ? find_inserted_error(runner, task, &error)
				 : NULL;
	attempt->cause = inserted ? inserted : g_strdup(ending->cause);
	Ending judged = *ending;
	if (inserted) {
		/* The row names no attempt, so it would fail any later one too. */
		judged.kind = ENDED_FAILED;
		task->is_last_attempt = attempt->is_cause_told = true;
	}
	engine_ended(runner->phase->engine, task, &judged, g_get_monotonic_time());
	if (error)
		stop_on_error(runner, error);
}

const ExecutorEvents attempt_events = { on_started, on_report,      on_output,   on_ended,
					on_pledge,  on_thread_back, on_distrust, on_failed };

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

	if (task->pledge && !runner->options->safe_retry) {
		on_ended(runner, task,
			 &(Ending){ ENDED_UNKNOWN, NO_EXIT_CODE,
				    "was not sent again, as it may have been carried out (--safe-retry sends "
				    "it)" });
		return;
	}
	task->pledge = PLEDGE_NONE;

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

void attempt_stop(Phase *phase, const Action *action)
{
	Executor *executor = phase->executor;
	Task *task = action->task;
	task->current->stopped_as = action->verdict;
	task->current->hint = executor->hint ? executor->hint(executor, task) : NULL;
	drop_pledge(phase->runner, task->current);
	executor->stop(executor, task);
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
		/* It may have long to wait, and its exit code tells it from the one that it waits for. */
		if (!phase->step && phase->runner->options->keep_order &&
		    capture_holds_data(&task->current->capture))
			journal_touch(phase->runner->journal, task);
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
	if (task->execution_us && verdict == TASK_EXECUTION_TIMEOUT) {
		g_autofree char *own = duration_format(task->execution_us / G_TIME_SPAN_MILLISECOND);
		g_free(setting);
		setting = g_strdup_printf("timeout = %s, from the task file", own);
	}
	/* A request's thread tells nothing, and would keep equal messages from folding. */
	bool is_request = phase->runner->options->url != NULL;
	g_autofree char *who =
		is_request ? g_strdup("the request") : g_strdup_printf("thread %d", task->thread);
	return g_strdup_printf("%s %s in %s: it %s (%s)", who, stalled ? "stalled" : "timed out", stage,
			       stalled          ? "gave no sign of life"
			       : task->ready_at ? "did not finish"
			       : is_request     ? "did not connect"
						: "did not report ready",
			       setting);
}

static char *cause_of(const Phase *phase, const Task *task, TaskState verdict)
{
	const Attempt *attempt = task->current;
	TaskState stop = attempt->stopped_as;
	if (stop == TASK_SCHEDULED)
		return g_strdup(attempt->cause ? attempt->cause : "ended, and is to be restarted");
	g_autofree char *cause = stop != TASK_CANCELLED ? cause_of_timeout(phase, task, stop)
				 : phase->stopped       ? g_strdup("was stopped with the run")
							: g_strdup("was cancelled in the status table");
	const char *hint = verdict == TASK_UNKNOWN ? attempt->cause : attempt->hint;
	return hint ? g_strconcat(cause, "; ", hint, NULL) : g_steal_pointer(&cause);
}

static void tell_cause(Phase *phase, Task *task, TaskState verdict)
{
	Runner *runner = phase->runner;
	g_autofree char *cause = cause_of(phase, task, verdict);
	task_set_cause(task, cause);
	bool told = task->current->is_cause_told || g_strcmp0(cause, task->current->tally.first_error) == 0 ||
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
		if (!phase->step)
			journal_failed_attempt(phase->runner->journal, task, action->verdict);
	} else if (task->current->cause && !phase->told_of_no_room) {
		phase->told_of_no_room = true;
		main_row_say(phase->runner, SEVERITY_WARNING,
			     "ran fewer tasks at once, for want of room (%s)", task->current->cause);
	}
	attempt_free(task);
}
