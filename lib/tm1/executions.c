#include "tm1/executions.h"

#include "tm1/name.h"
#include "tm1/servers.h"
#include "tm1/verdict.h"

#define QUICKEST_POLL_US (4 * G_TIME_SPAN_MILLISECOND)
#define SLOWEST_POLL_US G_TIME_SPAN_SECOND
#define LEAST_GRACE_US G_TIME_SPAN_SECOND
#define CANCEL_AGAIN_US (200 * G_TIME_SPAN_MILLISECOND)

typedef struct {
	Executor executor;
	Loop *loop;
	ExecutionsSetup setup;
	GHashTable *active; /* each Task's Execution */
} Executions;

typedef enum {
	STEP_DESCRIBING,
	STEP_PLEDGING,
	STEP_SENDING,
	STEP_POLLING,
	STEP_CANCELLING,
	STEP_READING_LOG,
} Step;

typedef struct {
	Executions *owner;
	Task *task;
	Server *server;
	char *title;
	Tm1Call call;
	Subject subject;
	char *path; /* that starts it, and then the one that is polled */
	char *body;

	Step step;
	Exchange *exchange;
	Timer next; /* of the next request; while a stop waits for a poll, of the cancel */
	Timer grace;
	bool is_stopping;
	bool is_last_poll;  /* it set out after the stop */
	bool is_unfinished; /* as that poll found it */
	int64_t accepted_at;
	int64_t heard_at;
	Verdict verdict;
} Execution;

static void ask(Execution *execution, Step step, const Question *question, Answered *answered)
{
	execution->step = step;
	execution->exchange = session_ask(execution->server->session, question, answered, execution);
}

static void ask_later(Execution *execution, int64_t delay_us)
{
	loop_schedule(execution->owner->loop, &execution->next, g_get_monotonic_time() + delay_us);
}

static void report(const Report *what, void *context)
{
	const Execution *execution = context;
	const ExecutionsSetup *setup = &execution->owner->setup;
	setup->events->report(setup->context, execution->task, what);
}

static void finish(Execution *execution)
{
	Executions *owner = execution->owner;
	Verdict *verdict = &execution->verdict;
	g_clear_pointer(&execution->exchange, exchange_abort);
	loop_schedule(owner->loop, &execution->next, NEVER);
	loop_schedule(owner->loop, &execution->grace, NEVER);
	g_hash_table_remove(owner->active, execution->task);
	bool is_ok = verdict->kind == ENDED_OK;
	if (is_ok && verdict->cause)
		report(&(Report){ .kind = REPORT_WARNING, .text = verdict->cause }, execution);
	owner->setup.events->ended(
		owner->setup.context, execution->task,
		&(Ending){ verdict->kind, verdict->exit_code, is_ok ? NULL : verdict->cause });
	verdict_clear(verdict);
	tm1_call_clear(&execution->call);
	g_free(execution->title);
	g_free(execution->path);
	g_free(execution->body);
	g_free(execution);
}

static void fail(Execution *execution, EndKind kind, const char *cause)
{
	execution->verdict = (Verdict){ kind, NO_EXIT_CODE, g_strdup(cause), NULL };
	finish(execution);
}

static void lose(Execution *execution, const char *cause)
{
	execution->verdict = verdict_unknown(&execution->subject, cause);
	finish(execution);
}

static void lose_to(Execution *execution, const Reply *reply)
{
	g_autofree char *cause = reply_explain(reply, execution->subject.instance);
	lose(execution, cause);
}

static void on_log(void *context, Reply *reply)
{
	Execution *execution = context;
	execution->exchange = NULL;
	verdict_report_log(&execution->verdict, reply, execution->subject.instance, report, execution);
	finish(execution);
}

static void conclude(Execution *execution, Verdict verdict)
{
	execution->verdict = verdict;
	if (!verdict.log_file) {
		finish(execution);
		return;
	}
	loop_schedule(execution->owner->loop, &execution->next, NEVER);
	g_autoptr(GString) path = g_string_new(NULL);
	tm1_name_append_path(path, "ErrorLogFiles", verdict.log_file);
	g_string_append(path, "/Content");
	ask(execution, STEP_READING_LOG,
	    &(Question){ "GET", path->str, .patience_us = USUAL_PATIENCE_US, .limit = LOG_LIMIT }, on_log);
}

/* Whether asking again cannot help. */
static bool is_lost(const Reply *reply)
{
	return reply->outcome == TRANSFER_REFUSED ||
	       (reply->outcome == TRANSFER_WHOLE && reply->status == HTTP_NOT_FOUND);
}

static void on_cancelled(void *context, Reply *reply)
{
	Execution *execution = context;
	execution->exchange = NULL;
	bool is_gone = reply_is_good(reply) && reply->body->len == 0;
	if (is_gone && execution->is_unfinished)
		fail(execution, ENDED_FAILED, "was cancelled on the server");
	else if (is_gone)
		lose(execution, "the server took the cancel, but did not say whether it had ended by then");
	else if (is_lost(reply))
		lose_to(execution, reply);
	else
		ask_later(execution, CANCEL_AGAIN_US);
}

static void cancel(Execution *execution)
{
	loop_schedule(execution->owner->loop, &execution->next, NEVER);
	g_clear_pointer(&execution->exchange, exchange_abort);
	ask(execution, STEP_CANCELLING, &(Question){ .method = "DELETE", .path = execution->path },
	    on_cancelled);
}

/* The wait grows with the execution's age, and reaches its longest within the first second. */
static void poll_later(Execution *execution)
{
	int64_t age_us = MIN(g_get_monotonic_time() - execution->accepted_at, SLOWEST_POLL_US);
	ask_later(execution, CLAMP(age_us / 5 + age_us * age_us / G_TIME_SPAN_SECOND, QUICKEST_POLL_US,
				   SLOWEST_POLL_US));
}

/* Returns whether the answer was the execution's result. A proxy's page is none, whatever its status. */
static bool take_result(Execution *execution, Reply *reply)
{
	bool is_wrapped = reply_unwrap(reply);
	if (!is_wrapped && !reply_is_good(reply))
		return false;
	Verdict verdict = verdict_judge(reply, &execution->subject);
	if (!is_wrapped && verdict.kind == ENDED_UNKNOWN) {
		verdict_clear(&verdict);
		return false;
	}
	conclude(execution, verdict);
	return true;
}

static void poll_now(Execution *execution);

static void on_polled(void *context, Reply *reply)
{
	Execution *execution = context;
	execution->exchange = NULL;
	int64_t now = g_get_monotonic_time();
	execution->is_unfinished = execution->is_last_poll && reply->status == HTTP_ACCEPTED;
	if (reply->status == HTTP_ACCEPTED)
		execution->heard_at = now;
	else if (take_result(execution, reply))
		return;
	if (is_lost(reply) || now - execution->heard_at > LONG_PATIENCE_US)
		lose_to(execution, reply);
	else if (execution->is_last_poll)
		cancel(execution);
	else if (execution->is_stopping)
		poll_now(execution);
	else
		poll_later(execution);
}

static void poll_now(Execution *execution)
{
	execution->is_last_poll = execution->is_stopping;
	ask(execution, STEP_POLLING, &(Question){ "GET", execution->path, .patience_us = USUAL_PATIENCE_US },
	    on_polled);
}

static int64_t grace_us(const Execution *execution)
{
	return MAX(execution->owner->setup.options->grace_ms * G_TIME_SPAN_MILLISECOND, LEAST_GRACE_US);
}

/* A cancel also discards a result that nobody has fetched, and work that was done would look undone. So there
 * is one more poll first, which may take part of the grace. */
static void poll_then_cancel(Execution *execution)
{
	execution->is_unfinished = false;
	if (!execution->exchange)
		poll_now(execution);
	ask_later(execution, grace_us(execution) / 3);
}

static void ask_next(void *context)
{
	Execution *execution = context;
	if (execution->step == STEP_CANCELLING)
		poll_then_cancel(execution);
	else
		(execution->is_stopping ? cancel : poll_now)(execution);
}

static void on_sent(void *context, Reply *reply)
{
	Execution *execution = context;
	execution->exchange = NULL;
	char *path = reply_async_path(reply);
	if (reply_is_good(reply))
		report(&(Report){ .kind = REPORT_READY }, execution);
	if (!path) {
		conclude(execution, verdict_judge(reply, &execution->subject));
		return;
	}
	g_free(execution->path);
	execution->path = path;
	execution->step = STEP_POLLING;
	execution->accepted_at = execution->heard_at = g_get_monotonic_time();
	(execution->is_stopping ? poll_then_cancel : poll_later)(execution);
}

static void send_call(void *context)
{
	Execution *execution = context;
	ask(execution, STEP_SENDING,
	    &(Question){ "POST", execution->path, execution->body, .is_async = true }, on_sent);
}

static void prepare(Execution *execution, const json_t *signature)
{
	const ExecutionsSetup *setup = &execution->owner->setup;
	g_autoptr(GError) error = NULL;
	execution->body = signature_fill(signature, &execution->call, true, &error);
	execution->path = call_execute_path(&execution->call);
	execution->step = STEP_PLEDGING;
	if (error)
		fail(execution, ENDED_REFUSED, error->message);
	else if (execution->call.safe_retry)
		send_call(execution);
	else
		setup->events->pledge(setup->context, execution->task, send_call, execution);
}

static void on_described(void *context, Reply *reply)
{
	Execution *execution = context;
	execution->exchange = NULL;
	g_autoptr(GError) error = NULL;
	json_t *signature = signature_read(reply, execution->subject.instance, execution->title, &error);
	if (!signature) {
		bool is_final = error->code == ERROR_INPUT || reply->outcome == TRANSFER_REFUSED;
		fail(execution, is_final ? ENDED_REFUSED : ENDED_FAILED, error->message);
		return;
	}
	g_hash_table_replace(execution->server->signatures, g_strdup(execution->title), signature);
	prepare(execution, signature);
}

static void begin(Execution *execution)
{
	const Tm1Call *call = &execution->call;
	execution->title = call_title(call);
	execution->subject = (Subject){ session_name(execution->server->session), execution->title, call };
	const json_t *signature = g_hash_table_lookup(execution->server->signatures, execution->title);
	if (signature) {
		prepare(execution, signature);
		return;
	}
	g_autofree char *path = call_signature_path(call);
	ask(execution, STEP_DESCRIBING, &(Question){ "GET", path, .patience_us = LONG_PATIENCE_US },
	    on_described);
}

static void end_grace(void *context)
{
	Execution *execution = context;
	if (execution->step == STEP_READING_LOG)
		finish(execution);
	else
		lose(execution, execution->step == STEP_SENDING ? "the server gave no id to cancel it by"
								: "the server did not confirm the cancel");
}

static void start(Executor *executor, Task *task)
{
	Executions *owner = (Executions *)executor;
	const ExecutionsSetup *setup = &owner->setup;
	Execution *execution = g_new(Execution, 1);
	*execution = (Execution){ .owner = owner,
				  .task = task,
				  .next = { .fire = ask_next, .context = execution },
				  .grace = { .fire = end_grace, .context = execution } };
	g_hash_table_insert(owner->active, task, execution);
	setup->events->started(setup->context, task);

	/* The engine's limit on initiation is to come first. */
	int64_t patience_us =
		USUAL_PATIENCE_US + setup->options->initiation_timeout_ms * G_TIME_SPAN_MILLISECOND;
	g_autoptr(GError) error = NULL;
	if (setup->describe(setup->context, task, &execution->call, &error) &&
	    (execution->server =
		     tm1_server(setup->tm1, execution->call.instance, owner->loop, patience_us, &error)))
		begin(execution);
	else
		fail(execution, ENDED_REFUSED, error->message);
}

static void stop(Executor *executor, Task *task)
{
	Executions *owner = (Executions *)executor;
	Execution *execution = g_hash_table_lookup(owner->active, task);
	if (!execution || execution->is_stopping)
		return;
	execution->is_stopping = true;
	if (execution->step < STEP_SENDING ||
	    (execution->step == STEP_SENDING && !exchange_withdraw(execution->exchange))) {
		fail(execution, ENDED_FAILED, "was not sent");
		return;
	}
	loop_schedule(owner->loop, &execution->grace, g_get_monotonic_time() + grace_us(execution));
	if (execution->step == STEP_POLLING)
		poll_then_cancel(execution);
}

static void hurry(Executor *executor)
{
	Executions *owner = (Executions *)executor;
	g_autoptr(GList) active = g_hash_table_get_values(owner->active);
	for (const GList *link = active; link; link = link->next)
		if (((Execution *)link->data)->is_stopping)
			end_grace(link->data);
}

/* An execution has no output. */
static void pause_output(Executor *executor G_GNUC_UNUSED, bool paused G_GNUC_UNUSED)
{
}

static void executions_free(Executor *executor)
{
	g_autofree Executions *owner = (Executions *)executor;
	tm1_detach(owner->setup.tm1);
	g_hash_table_unref(owner->active);
}

Executor *executions_executor_new(Loop *loop, const ExecutionsSetup *setup, GError **error G_GNUC_UNUSED)
{
	Executions *owner = g_new(Executions, 1);
	*owner = (Executions){
		.executor = { .start = start,
			      .stop = stop,
			      .hurry = hurry,
			      .pause = pause_output,
			      .free = executions_free },
		.loop = loop,
		.setup = *setup,
		.active = g_hash_table_new(NULL, NULL),
	};
	return &owner->executor;
}
