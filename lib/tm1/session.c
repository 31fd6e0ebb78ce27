#include "tm1/session.h"

#include "base/duration.h"

#include <string.h>

#define CLOSE_PATIENCE_US (3 * G_TIME_SPAN_SECOND)

enum {
	MEBIBYTE = 1024 * 1024,
	USUAL_LIMIT = 1024 * MEBIBYTE,
};

struct Session {
	Instance *instance;
	GHashTable *cookies; /* each name's NAME=VALUE; empty while it is not logged in */
	int logins;          /* how many have succeeded */
	char *refusal;       /* why the credentials are of no use */

	Loop *loop;
	Client *client;
	int64_t login_patience_us;
	Exchange *login;
	GQueue waiting; /* of Exchange, for that log-in */
};

struct Exchange {
	Session *session;
	Question question; /* with strings of its own */
	Answered *answered;
	void *context;
	GString *body;
	bool is_cut;
	bool is_connected;
	bool may_log_in; /* again, after a 401 */
	int login;       /* the session's count when it was sent */
	Transfer *transfer;
	Timer timer;
	GList link; /* its data is set while it waits */
};

static void dispatch(Exchange *exchange);

Session *session_new(Instance *instance)
{
	Session *session = g_new0(Session, 1);
	session->instance = instance;
	session->cookies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	return session;
}

void session_free(Session *session)
{
	session_detach(session);
	instance_free(session->instance);
	g_hash_table_unref(session->cookies);
	g_free(session->refusal);
	g_free(session);
}

const char *session_name(const Session *session)
{
	return session->instance->name;
}

bool session_attach(Session *session, Loop *loop, int64_t login_patience_us, GError **error)
{
	if (session->loop == loop)
		return true;
	session_detach(session);
	const Instance *instance = session->instance;
	ClientSetup setup = { .verify = instance->verify,
			      .cacert = instance->cacert,
			      .cert = instance->cert };
	session->client = client_new(loop, &setup, error);
	session->loop = session->client ? loop : NULL;
	session->login_patience_us = login_patience_us;
	return session->client != NULL;
}

void session_detach(Session *session)
{
	g_clear_pointer(&session->client, client_free);
	session->loop = NULL;
}

bool session_is_open(const Session *session)
{
	return g_hash_table_contains(session->cookies, "TM1SessionId") ||
	       g_hash_table_contains(session->cookies, "paSession");
}

static void exchange_free(Exchange *exchange)
{
	loop_schedule(exchange->session->loop, &exchange->timer, NEVER);
	g_free((char *)exchange->question.path);
	g_free((char *)exchange->question.body);
	g_string_free(exchange->body, TRUE);
	g_free(exchange);
}

static void deliver(Exchange *exchange, Reply reply)
{
	reply.body = exchange->body;
	reply.is_cut = exchange->is_cut;
	exchange->answered(exchange->context, &reply);
	exchange_free(exchange);
}

static const char *advice_on(const char *cause)
{
	if (strstr(cause, "not trusted"))
		return " (its key verify can name a certificate to trust)";
	return strstr(cause, "wrong version number") ? " (a server without TLS needs ssl = False)" : "";
}

static void deliver_failure(Exchange *exchange, TransferOutcome outcome, const char *cause)
{
	g_autofree char *sentence =
		g_strdup_printf("%s the TM1 instance %s: %s%s",
				outcome == TRANSFER_BROKEN ? "no answer came from" : "cannot reach",
				session_name(exchange->session), cause, advice_on(cause));
	deliver(exchange, (Reply){ .outcome = outcome, .cause = sentence });
}

static void give_up(void *context)
{
	Exchange *exchange = context;
	if (!exchange->transfer) {
		deliver(exchange,
			(Reply){ .outcome = TRANSFER_REFUSED, .cause = exchange->session->refusal });
		return;
	}
	bool seen = transfer_abort(g_steal_pointer(&exchange->transfer));
	g_autofree char *patience = duration_format(exchange->question.patience_us / G_TIME_SPAN_MILLISECOND);
	g_autofree char *cause =
		exchange->is_cut
			? g_strdup_printf("it sent more than %zu MiB", exchange->question.limit / MEBIBYTE)
			: g_strdup_printf("%s timed out after %s",
					  exchange == exchange->session->login ? "the log-in" : "the request",
					  patience);
	deliver_failure(exchange, seen ? TRANSFER_BROKEN : TRANSFER_UNSENT, cause);
}

static void on_connected(void *exchange)
{
	((Exchange *)exchange)->is_connected = true;
}

static void on_body(void *context, const char *bytes, size_t size)
{
	Exchange *exchange = context;
	size_t room = exchange->question.limit - exchange->body->len;
	g_string_append_len(exchange->body, bytes, (gssize)MIN(size, room));
	if (size > room) {
		exchange->is_cut = true;
		loop_schedule(exchange->session->loop, &exchange->timer, 0);
	}
}

/* All are kept, as a load balancer finds the session's server by one of its own. */
static void keep_cookies(Session *session, Transfer *transfer)
{
	const char *header;
	for (size_t i = 0; (header = transfer_header(transfer, "Set-Cookie", i)); i++)
		g_hash_table_replace(session->cookies, g_strndup(header, strcspn(header, "=;")),
				     g_strndup(header, strcspn(header, ";")));
}

/* A 401 says that the request was not carried out, so even an execution can be sent again. */
static void try_new_session(Exchange *exchange)
{
	Session *session = exchange->session;
	if (exchange->login == session->logins)
		g_hash_table_remove_all(session->cookies);
	exchange->may_log_in = exchange->is_connected = exchange->is_cut = false;
	g_string_truncate(exchange->body, 0);
	dispatch(exchange);
}

static void on_ended(void *context, Transfer *transfer, const TransferEnd *end)
{
	Exchange *exchange = context;
	Session *session = exchange->session;
	loop_schedule(session->loop, &exchange->timer, NEVER);
	exchange->transfer = NULL;
	if (end->outcome != TRANSFER_WHOLE) {
		deliver_failure(exchange, end->outcome, end->cause);
		return;
	}
	if (end->status == HTTP_UNAUTHORIZED && exchange->may_log_in) {
		try_new_session(exchange);
		return;
	}
	bool is_current = exchange == session->login ||
			  (exchange->login == session->logins && session_is_open(session));
	if (end->status / 100 == 2 && is_current)
		keep_cookies(session, transfer);
	g_autofree char *location = g_strdup(transfer_header(transfer, "Location", 0));
	g_autofree char *result = g_strdup(transfer_header(transfer, "asyncresult", 0));
	deliver(exchange, (Reply){ .status = end->status, .location = location, .async_result = result });
}

static void add_header(GString *headers, const char *name, const char *value)
{
	g_string_append_printf(headers, "%s: %s%c", name, value, '\0');
}

static void add_cookies(GString *headers, GHashTable *cookies)
{
	g_autoptr(GString) all = g_string_new(NULL);
	GHashTableIter each;
	void *pair;
	for (g_hash_table_iter_init(&each, cookies); g_hash_table_iter_next(&each, NULL, &pair);)
		g_string_append(g_string_append(all, all->len ? "; " : ""), pair);
	add_header(headers, "Cookie", all->str);
}

static GString *headers_for(const Exchange *exchange)
{
	const Session *session = exchange->session;
	GString *headers = g_string_new(NULL);
	add_header(headers, "Accept", "application/json;odata.metadata=none,text/plain");
	add_header(headers, "Content-Type", "application/json; charset=utf-8");
	add_header(headers, "TM1-SessionContext", session->instance->label);
	if (exchange == session->login)
		add_header(headers, "Authorization", session->instance->authorization);
	else
		add_cookies(headers, session->cookies);
	if (exchange->question.is_async) {
		add_header(headers, "Prefer", "respond-async");
		/* Or the result would be compressed inside the answer to a poll, where libcurl does not look.
		 */
		add_header(headers, "Accept-Encoding", "identity");
	}
	return headers;
}

static void transmit(Exchange *exchange)
{
	static const TransferEvents events = { .connected = on_connected,
					       .body = on_body,
					       .ended = on_ended };
	Session *session = exchange->session;
	const Question *question = &exchange->question;
	g_autoptr(GString) url = g_string_append(g_string_new(session->instance->root), question->path);
	g_autoptr(GString) headers = headers_for(exchange);
	g_autoptr(GBytes) body =
		question->body ? g_bytes_new_static(question->body, strlen(question->body)) : NULL;
	exchange->login = session->logins;
	exchange->transfer =
		client_send(session->client, &(Request){ question->method, url, headers, body, false },
			    &events, exchange);
	if (question->patience_us)
		loop_schedule(session->loop, &exchange->timer,
			      g_get_monotonic_time() + question->patience_us);
}

static Exchange *exchange_new(Session *session, const Question *question, Answered *answered, void *context)
{
	Exchange *exchange = g_new0(Exchange, 1);
	*exchange = (Exchange){ .session = session,
				.question = *question,
				.answered = answered,
				.context = context,
				.body = g_string_new(NULL),
				.timer = { .fire = give_up, .context = exchange } };
	exchange->question.path = g_strdup(question->path);
	exchange->question.body = g_strdup(question->body);
	exchange->question.limit = question->limit ? question->limit : USUAL_LIMIT;
	return exchange;
}

static char *explain_login(Session *session, const Reply *reply)
{
	const Instance *instance = session->instance;
	if (reply->status == HTTP_UNAUTHORIZED) {
		session->refusal =
			g_strdup_printf("the TM1 instance %s refused the credentials of %s (status 401)",
					instance->name, instance->origin);
		return g_strdup(session->refusal);
	}
	g_autofree char *cause = reply_explain(reply, instance->name);
	return reply->outcome == TRANSFER_WHOLE ? g_strconcat("cannot log in: ", cause, NULL)
						: g_steal_pointer(&cause);
}

static void on_login(void *context, Reply *reply)
{
	Session *session = context;
	session->login = NULL;
	g_autofree char *failure = session_is_open(session) ? NULL : explain_login(session, reply);
	Reply unsent = { .cause = failure,
			 .outcome = session->refusal || reply->outcome == TRANSFER_REFUSED
					    ? TRANSFER_REFUSED
					    : TRANSFER_UNSENT };
	session->logins += !failure;
	/* Those that are asked in the meantime wait for the next log-in. */
	for (guint left = session->waiting.length; left > 0 && session->waiting.head; left--) {
		Exchange *exchange = g_steal_pointer(&g_queue_pop_head_link(&session->waiting)->data);
		if (failure)
			deliver(exchange, unsent);
		else
			transmit(exchange);
	}
}

static void await_login(Exchange *exchange)
{
	Session *session = exchange->session;
	exchange->link.data = exchange;
	g_queue_push_tail_link(&session->waiting, &exchange->link);
	if (session->login)
		return;
	Question question = { "GET", "/Configuration/ProductVersion/$value",
			      .patience_us = session->login_patience_us };
	session->login = exchange_new(session, &question, on_login, session);
	transmit(session->login);
}

static void dispatch(Exchange *exchange)
{
	Session *session = exchange->session;
	if (session->refusal)
		loop_schedule(session->loop, &exchange->timer, 0);
	else if (session_is_open(session))
		transmit(exchange);
	else
		await_login(exchange);
}

Exchange *session_ask(Session *session, const Question *question, Answered *answered, void *context)
{
	Exchange *exchange = exchange_new(session, question, answered, context);
	exchange->may_log_in = true;
	dispatch(exchange);
	return exchange;
}

void session_close(Session *session, Answered *answered, void *context)
{
	Question question = { "POST", "/ActiveSession/tm1.Close", "", .patience_us = CLOSE_PATIENCE_US };
	transmit(exchange_new(session, &question, answered, context));
}

bool exchange_withdraw(Exchange *exchange)
{
	exchange->may_log_in = false;
	return exchange->transfer && exchange->is_connected;
}

static void drop(Exchange *exchange)
{
	if (exchange->transfer)
		transfer_abort(exchange->transfer);
	exchange_free(exchange);
}

void exchange_abort(Exchange *exchange)
{
	Session *session = exchange->session;
	if (exchange->link.data)
		g_queue_unlink(&session->waiting, &exchange->link);
	drop(exchange);
	if (session->login && !session->waiting.head)
		drop(g_steal_pointer(&session->login));
}
