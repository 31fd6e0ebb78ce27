#include "http/requests.h"

#include "base/duration.h"
#include "http/censor.h"
#include "http/crew.h"
#include "http/pace.h"
#include "http/status.h"
#include "http/url.h"
#include "http/verdict.h"

#include <string.h>

enum {
	LONGEST_PAUSE_MS = 5 * 60 * 1000,
	/* For looking up names, connections kept to other hosts, and bodies that wait on disk. */
	RESERVE_SHARE = 3,
	MOST_RESERVE = 512,
};

typedef struct {
	Executor executor;
	RequestsSetup setup;
	Crew *crew;
	Pace *pace;
	struct Call *calls; /* by thread */
	GString *cause;
} Requests;

typedef struct Call {
	Requests *requests;
	Task *task; /* NULL between attempts */
	Ticket ticket;
	Censor *censor; /* for the body of a failed answer */
	bool is_out;
	bool once;
} Call;

static void end(Call *call, Ending ending)
{
	const RequestsSetup *setup = &call->requests->setup;
	pace_leave(call->requests->pace, &call->ticket);
	setup->events->ended(setup->context, g_steal_pointer(&call->task), &ending);
}

static void report(const Call *call, ReportKind kind, const char *text)
{
	const RequestsSetup *setup = &call->requests->setup;
	setup->events->report(setup->context, call->task, &(Report){ .kind = kind, .text = text });
}

static const Request *describe(const Call *call, GError **error)
{
	const RequestsSetup *setup = &call->requests->setup;
	return setup->describe(setup->context, call->task, error);
}

/* The engine takes a second `ready` as a sign of life, and no more. */
static void on_alive(void *context, int thread)
{
	Requests *requests = context;
	Call *call = &requests->calls[thread];
	pace_leave(requests->pace, &call->ticket);
	report(call, REPORT_READY, NULL);
}

static void pass_on(void *context, const char *bytes, size_t size)
{
	const Call *call = context;
	const RequestsSetup *setup = &call->requests->setup;
	setup->events->output(setup->context, call->task, STREAM_OUTPUT, bytes, size);
}

static void on_body(void *context, int thread, int status, const char *bytes, size_t size)
{
	Requests *requests = context;
	Call *call = &requests->calls[thread];
	if (!call->censor && !code_set_has(&requests->setup.options->ok_status, status))
		call->censor = censor_new(describe(call, NULL), call->task->records, pass_on, call);
	if (call->censor)
		censor_write(call->censor, bytes, size);
	else
		pass_on(call, bytes, size);
}

static char *origin_of(void *call)
{
	const Request *request = describe(call, NULL);
	return request ? url_origin(request->url->str) : NULL;
}

static void pause_origin(Call *call, int64_t ms)
{
	g_autofree char *origin = origin_of(call);
	pace_pause(call->requests->pace, origin, MIN(ms, LONGEST_PAUSE_MS));
	g_autofree char *longest = duration_format(LONGEST_PAUSE_MS);
	g_autofree char *text =
		g_strconcat("the server asked for a pause (Retry-After)",
			    ms > LONGEST_PAUSE_MS ? ", which was cut to " : NULL, longest, NULL);
	report(call, REPORT_INFO, text);
}

static void on_ended(void *context, int thread, const TransferEnd *how, int64_t pause_ms)
{
	Requests *requests = context;
	Call *call = &requests->calls[thread];
	g_clear_pointer(&call->censor, censor_close);
	if (pause_ms > 0)
		pause_origin(call, pause_ms);
	end(call, verdict_on(how, &requests->setup.options->ok_status, call->once, requests->cause));
}

/* libcurl would fail only once it is connected, and leave a POST in doubt. */
static bool check_size(const Request *request, GError **error)
{
	return request->url->len + request->headers->len <= LARGEST_HEAD ||
	       error_set(error, ERROR_INPUT,
			 "the URL and the headers are past the limit of " LARGEST_HEAD_TEXT);
}

static const Request *describe_or_end(Call *call)
{
	g_autoptr(GError) error = NULL;
	const Request *request = describe(call, &error);
	if (request && check_size(request, &error))
		return request;
	end(call, (Ending){ ENDED_REFUSED, NO_EXIT_CODE, error->message });
	return NULL;
}

static void send_request(Call *call, const Request *request)
{
	call->is_out = true;
	crew_send(call->requests->crew, call->task->thread, request);
}

static void on_pledged(void *call)
{
	const Request *request = describe_or_end(call);
	if (request)
		send_request(call, request);
}

static void on_turn(void *context)
{
	Call *call = context;
	const RequestsSetup *setup = &call->requests->setup;
	setup->events->started(setup->context, call->task);
	const Request *request = describe_or_end(call);
	if (!request)
		return;
	call->once = !setup->options->safe_retry && !method_is_repeatable(request->method);
	if (call->once)
		setup->events->pledge(setup->context, call->task, on_pledged, call);
	else
		send_request(call, request);
}

static void requests_start(Executor *executor, Task *task)
{
	Requests *requests = (Requests *)executor;
	Call *call = &requests->calls[task->thread];
	*call = (Call){ .requests = requests, .task = task, .ticket = { .owner = call } };
	pace_enter(requests->pace, &call->ticket);
}

static void requests_stop(Executor *executor, Task *task)
{
	Call *call = &((Requests *)executor)->calls[task->thread];
	if (call->task != task)
		return;
	if (call->is_out)
		crew_abort(call->requests->crew, task->thread);
	else
		end(call, (Ending){ ENDED_FAILED, NO_EXIT_CODE, "was stopped" });
}

static void requests_pause(Executor *executor, bool paused)
{
	crew_pause(((Requests *)executor)->crew, paused);
}

static void requests_free(Executor *executor)
{
	Requests *requests = (Requests *)executor;
	crew_free(requests->crew);
	pace_free(requests->pace);
	g_string_free(requests->cause, true);
	g_free(requests->calls);
	g_free(requests);
}

Executor *requests_executor_new(Loop *loop, const RequestsSetup *setup, GError **error)
{
	static const PaceEvents pace_events = { origin_of, on_turn };
	static const CrewEvents crew_events = { on_alive, on_body, on_ended };
	const Options *options = setup->options;
	ClientSetup client = { .verify = options->verify,
			       .cacert = options->cacert,
			       .cert = options->cert,
			       .cert_key = options->cert_key,
			       .redirects = options->redirects,
			       .repeatable = options->safe_retry };
	Requests *requests = g_new(Requests, 1);
	*requests = (Requests){
		.executor = { .start = requests_start,
			      .stop = requests_stop,
			      .pause = requests_pause,
			      .free = requests_free },
		.setup = *setup,
		.crew = crew_new(loop, &client, (int)options->threads, &crew_events, requests, error),
		.pace = pace_new(loop, options->request_interval_ns, &pace_events),
		.calls = g_new0(Call, options->threads),
		.cause = g_string_new(NULL),
	};
	if (requests->crew)
		return &requests->executor;
	requests_free(&requests->executor);
	return NULL;
}

/* libcurl reads a client's files anew for each connection, so a pipe will not do. */
static bool check_pem(const char *option, const char *path, const char *label, GError **error)
{
	g_autofree char *text = NULL;
	g_autoptr(GError) failure = NULL;
	if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
		return error_set(error, ERROR_INPUT, "%s: %s is not a regular file", option, path);
	if (!g_file_get_contents(path, &text, NULL, &failure))
		return error_set(error, ERROR_INPUT, "%s: %s", option, failure->message);
	g_autofree char *line_end = g_strconcat(label, "-----", NULL);
	if (!strstr(text, line_end))
		return error_set(error, ERROR_INPUT, "%s: %s holds no %s in PEM", option, path, label);
	bool locked = strstr(text, "ENCRYPTED PRIVATE KEY") || strstr(text, "Proc-Type: 4,ENCRYPTED");
	return !locked || !g_str_equal(label, "PRIVATE KEY") ||
	       error_set(error, ERROR_INPUT, "%s: the key in %s needs a pass phrase; give one that does not",
			 option, path);
}

bool requests_check(const Options *options, GError **error)
{
	const char *cert = options->cert;
	const char *key = options->cert_key;
	if (key && !cert)
		return error_set(error, ERROR_INPUT, "--key needs --cert");
	return (!options->cacert || check_pem("--cacert", options->cacert, "CERTIFICATE", error)) &&
	       (!cert ||
		(check_pem("--cert", cert, "CERTIFICATE", error) &&
		 check_pem(key ? "--key" : "--cert without --key", key ? key : cert, "PRIVATE KEY", error)));
}

int64_t requests_capacity(int64_t descriptors)
{
	return MAX(descriptors - MIN(descriptors / RESERVE_SHARE, MOST_RESERVE), 1);
}
