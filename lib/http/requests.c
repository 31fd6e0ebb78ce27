#include "http/requests.h"

#include "base/duration.h"
#include "http/pace.h"
#include "http/retry_after.h"
#include "http/status.h"
#include "http/url.h"
#include "http/verdict.h"

#include <string.h>

enum {
	LONGEST_PAUSE_MS = 5 * 60 * 1000,
	/* For looking up names, connections kept to other hosts, and bodies that wait on disk. */
	RESERVE_SHARE = 3,
	MOST_RESERVE = 256,
};

typedef struct {
	Executor executor;
	RequestsSetup setup;
	Client *client;
	Pace *pace;
	struct Call *calls; /* by thread */
	GString *cause;
} Requests;

typedef struct Call {
	Requests *requests;
	Task *task; /* NULL between attempts */
	Ticket ticket;
	Transfer *transfer;
	bool once;
} Call;

static void end(Call *call, Ending ending)
{
	const RequestsSetup *setup = &call->requests->setup;
	call->transfer = NULL;
	setup->events->ended(setup->context, g_steal_pointer(&call->task), &ending);
}

static void report(const Call *call, ReportKind kind, const char *text)
{
	const RequestsSetup *setup = &call->requests->setup;
	setup->events->report(setup->context, call->task, &(Report){ .kind = kind, .text = text });
}

/* The engine takes a second `ready` as a sign of life, and no more. */
static void on_ready(void *call)
{
	report(call, REPORT_READY, NULL);
}

static void on_body(void *context, const char *bytes, size_t size)
{
	const Call *call = context;
	const RequestsSetup *setup = &call->requests->setup;
	setup->events->output(setup->context, call->task, STREAM_OUTPUT, bytes, size);
}

static char *origin_of(void *context)
{
	const Call *call = context;
	const RequestsSetup *setup = &call->requests->setup;
	const Request *request = setup->describe(setup->context, call->task, NULL);
	return request ? url_origin(request->url->str) : NULL;
}

static void heed_retry_after(Call *call, Transfer *transfer)
{
	const char *value = transfer_header(transfer, "Retry-After", 0);
	if (!value)
		return;
	int64_t ms = retry_after_ms(value, transfer_header(transfer, "Date", 0));
	g_autofree char *origin = ms > 0 ? origin_of(call) : NULL;
	if (!origin)
		return;
	pace_pause(call->requests->pace, origin, MIN(ms, LONGEST_PAUSE_MS));
	g_autofree char *longest = duration_format(LONGEST_PAUSE_MS);
	g_autofree char *text =
		g_strconcat("the server asked for a pause (Retry-After)",
			    ms > LONGEST_PAUSE_MS ? ", which was cut to " : NULL, longest, NULL);
	report(call, REPORT_INFO, text);
}

static void on_ended(void *context, Transfer *transfer, const TransferEnd *how)
{
	Call *call = context;
	Requests *requests = call->requests;
	if (how->status >= STATUS_FIRST_ERROR)
		heed_retry_after(call, transfer);
	end(call, verdict_on(how, &requests->setup.options->ok_status, call->once, requests->cause));
}

static const Request *describe_or_end(Call *call)
{
	const RequestsSetup *setup = &call->requests->setup;
	g_autoptr(GError) error = NULL;
	const Request *request = setup->describe(setup->context, call->task, &error);
	if (!request)
		end(call, (Ending){ ENDED_REFUSED, NO_EXIT_CODE, error->message });
	return request;
}

static void send_request(Call *call, const Request *request)
{
	static const TransferEvents events = { on_ready, on_ready, on_body, on_ended };
	call->transfer = client_send(call->requests->client, request, &events, call);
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
	pace_leave(&call->ticket);
	bool in_doubt = call->transfer && transfer_abort(call->transfer) && call->once;
	end(call, in_doubt ? (Ending){ ENDED_UNKNOWN, NO_EXIT_CODE, VERDICT_IN_DOUBT }
			   : (Ending){ ENDED_FAILED, NO_EXIT_CODE, "was stopped" });
}

static void requests_pause(Executor *executor, bool paused)
{
	client_pause(((Requests *)executor)->client, paused);
}

static void requests_free(Executor *executor)
{
	Requests *requests = (Requests *)executor;
	client_free(requests->client);
	pace_free(requests->pace);
	g_string_free(requests->cause, true);
	g_free(requests->calls);
	g_free(requests);
}

Executor *requests_executor_new(Loop *loop, const RequestsSetup *setup, GError **error)
{
	static const PaceEvents pace_events = { origin_of, on_turn };
	const Options *options = setup->options;
	Client *client = client_new(loop,
				    &(ClientSetup){ .verify = options->verify,
						    .cacert = options->cacert,
						    .cert = options->cert,
						    .cert_key = options->cert_key,
						    .redirects = options->redirects,
						    .repeatable = options->safe_retry },
				    error);
	if (!client)
		return NULL;
	Requests *requests = g_new(Requests, 1);
	*requests = (Requests){
		.executor = { .start = requests_start,
			      .stop = requests_stop,
			      .pause = requests_pause,
			      .free = requests_free },
		.setup = *setup,
		.client = client,
		.pace = pace_new(loop, options->request_interval_ns, &pace_events),
		.calls = g_new0(Call, options->threads),
		.cause = g_string_new(NULL),
	};
	return &requests->executor;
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
