#include "tm1/tm1.h"

#include "tm1/members.h"
#include "tm1/name.h"
#include "tm1/servers.h"

enum {
	HEED_INTERVAL_US = 50 * G_TIME_SPAN_MILLISECOND,
};

struct Tm1 {
	const Options *options;
	GHashTable *servers; /* by folded name */
	Loop *loop;          /* of the blocking calls */
	bool (*heed)(void *context, GError **error);
	void *heeder;
};

/* A blocking call that waits for its answer. */
typedef struct {
	const char *instance;
	const char *title;
	const Tm1Set *set;
	GError **error;
	void *result;
	bool is_over;
} Wait;

void tm1_call_clear(Tm1Call *call)
{
	g_clear_pointer(&call->parameters, g_ptr_array_unref);
	g_clear_pointer(&call->offers, g_ptr_array_unref);
}

static void signature_free(void *signature)
{
	json_decref(signature);
}

static void server_free(void *context)
{
	g_autofree Server *server = context;
	session_free(server->session);
	g_hash_table_unref(server->signatures);
}

Tm1 *tm1_new(const Options *options)
{
	Tm1 *tm1 = g_new0(Tm1, 1);
	tm1->options = options;
	tm1->servers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, server_free);
	return tm1;
}

void tm1_heed(Tm1 *tm1, bool (*heed)(void *context, GError **error), void *context)
{
	tm1->heed = heed;
	tm1->heeder = context;
}

static Server *find_server(Tm1 *tm1, const char *name, GError **error)
{
	g_autofree char *key = tm1_name_fold(name);
	Server *server = g_hash_table_lookup(tm1->servers, key);
	Instance *instance = server ? NULL : instance_load(tm1->options, name, error);
	if (instance) {
		server = g_new(Server, 1);
		server->session = session_new(instance);
		server->signatures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, signature_free);
		g_hash_table_insert(tm1->servers, g_steal_pointer(&key), server);
	}
	return server;
}

Server *tm1_server(Tm1 *tm1, const char *instance, Loop *loop, int64_t login_patience_us, GError **error)
{
	Server *server = find_server(tm1, instance, error);
	return server && session_attach(server->session, loop, login_patience_us, error) ? server : NULL;
}

void tm1_detach(Tm1 *tm1)
{
	g_autoptr(GList) servers = g_hash_table_get_values(tm1->servers);
	for (const GList *link = servers; link; link = link->next)
		session_detach(((Server *)link->data)->session);
}

static Server *server_on_own_loop(Tm1 *tm1, const char *instance, GError **error)
{
	int64_t initiation_us = tm1->options->initiation_timeout_ms * G_TIME_SPAN_MILLISECOND;
	if (!tm1->loop && !(tm1->loop = loop_new(error)))
		return NULL;
	return tm1_server(tm1, instance, tm1->loop, initiation_us ? initiation_us : USUAL_PATIENCE_US, error);
}

static void on_closed(void *open, Reply *reply G_GNUC_UNUSED)
{
	--*(int *)open;
}

/* A session that cannot be closed idles out, so that is no failure of the run. */
static void log_out(Tm1 *tm1)
{
	int open = 0;
	g_autoptr(GList) servers = g_hash_table_get_values(tm1->servers);
	for (const GList *link = servers; link; link = link->next) {
		Session *session = ((Server *)link->data)->session;
		if (session_is_open(session) && server_on_own_loop(tm1, session_name(session), NULL)) {
			session_close(session, on_closed, &open);
			open++;
		}
	}
	while (open > 0)
		loop_turn(tm1->loop, NEVER);
}

void tm1_free(Tm1 *tm1)
{
	if (!tm1)
		return;
	log_out(tm1);
	g_hash_table_unref(tm1->servers);
	loop_free(tm1->loop);
	g_free(tm1);
}

bool tm1_check_instance(Tm1 *tm1, const char *instance, GError **error)
{
	return find_server(tm1, instance, error) != NULL;
}

static void on_answer(void *context, Reply *reply)
{
	Wait *wait = context;
	wait->is_over = true;
	if (wait->set)
		wait->result = members_read(wait->set, reply, wait->instance, wait->error);
	else
		wait->result = signature_read(reply, wait->instance, wait->title, wait->error);
}

static void *ask_and_wait(Tm1 *tm1, const Question *question, Wait wait)
{
	const Server *server = server_on_own_loop(tm1, wait.instance, wait.error);
	if (!server)
		return NULL;
	Exchange *exchange = session_ask(server->session, question, on_answer, &wait);
	while (!wait.is_over) {
		if (tm1->heed && !tm1->heed(tm1->heeder, wait.error)) {
			exchange_abort(exchange);
			break;
		}
		loop_turn(tm1->loop, tm1->heed ? g_get_monotonic_time() + HEED_INTERVAL_US : NEVER);
	}
	return wait.result;
}

static const json_t *find_signature(Tm1 *tm1, const Tm1Call *call, GError **error)
{
	const Server *server = find_server(tm1, call->instance, error);
	g_autofree char *title = call_title(call);
	json_t *signature = server ? g_hash_table_lookup(server->signatures, title) : NULL;
	if (signature || !server)
		return signature;
	g_autofree char *path = call_signature_path(call);
	signature = ask_and_wait(tm1, &(Question){ "GET", path, .patience_us = LONG_PATIENCE_US },
				 (Wait){ .instance = call->instance, .title = title, .error = error });
	if (signature)
		g_hash_table_insert(server->signatures, g_steal_pointer(&title), signature);
	return signature;
}

bool tm1_check_call(Tm1 *tm1, const Tm1Call *call, bool with_values, GError **error)
{
	const json_t *signature = find_signature(tm1, call, error);
	g_autofree char *body = signature ? signature_fill(signature, call, with_values, error) : NULL;
	return body != NULL;
}

bool tm1_declares(Tm1 *tm1, const Tm1Call *call, const char *parameter)
{
	return signature_has(find_signature(tm1, call, NULL), parameter);
}

bool tm1_leaves_parameter(Tm1 *tm1, const Tm1Call *call)
{
	return json_array_size(find_signature(tm1, call, NULL)) > call->parameters->len / 2;
}

GPtrArray *tm1_list(Tm1 *tm1, const char *instance, const Tm1Set *set, GError **error)
{
	g_autoptr(GString) path = g_string_new(NULL);
	g_autoptr(GString) body = g_string_new(NULL);
	Question question;
	if (!members_question(set, path, body, &question, error))
		return NULL;
	return ask_and_wait(tm1, &question, (Wait){ .instance = instance, .set = set, .error = error });
}
