#include "http/client.h"

#include "http/answer.h"
#include "http/failure.h"
#include "http/lanes.h"
#include "http/outgoing.h"
#include "http/status.h"
#include "http/trust.h"
#include "http/url.h"

#include <errno.h>
#include <netinet/in.h>
#include <unistd.h>

enum {
	/* Fewer than the 100 streams that HTTP/2 servers allow, so a lane needs one such connection. */
	LANE_SEATS = 64,
	DESCRIPTORS_PER_SEAT = 16,
	/* Each look-up of a name takes a thread and three descriptors. */
	SEATS_PER_LOOKUP = 2,
	NO_TIME_LIMIT_S = 24 * 24 * 3600,
	/* A server may close an idle connection just as a request sets out, which leaves a POST in doubt. */
	IDLE_S_BEFORE_POST = 1,
	IDLE_S = 118,
	SMALL_BODY = 64 * 1024,
};

struct Client {
	Loop *loop;
	ClientSetup setup;
	Lanes *lanes;
	CURLSH *share;
	Trust trust;
	GPtrArray *spare; /* transfers that have ended; the latest one's lane has a connection to offer */
	bool shuns_http2;
	int spare_lookups;
	GQueue parked; /* transfers that wait for their turn to look up a name */
	Timer unpark;
};

/* One request of a transfer, which makes several if it is redirected. */
typedef struct {
	bool once;
	bool multiplexes;
	bool sent;
	bool turned_away; /* from looking up a name */
	int port;         /* to which it opened a connection, or 0 */
	int os_error;
} Hop;

struct Transfer {
	Client *client;
	CURL *easy;
	Lane *lane;
	Outgoing request;
	Answer answer;
	const TransferEvents *events;
	void *context;
	Hop hop;
	int64_t redirects;
	bool connected;
	bool accepted;
	bool looks_up;
	bool worn; /* libcurl repeats only five requests in a handle's life, and this one has used up some */
	curl_off_t uploaded;
	GList parked;
	char detail[CURL_ERROR_SIZE];
};

static void end_lookup(Transfer *transfer)
{
	Client *client = transfer->client;
	if (!transfer->looks_up)
		return;
	transfer->looks_up = false;
	client->spare_lookups++;
	if (client->parked.head)
		loop_schedule(client->loop, &client->unpark, 0);
}

/* libcurl would start a thread for each of a thousand requests. Those that wait here find the name cached. */
static int on_lookup(void *resolver G_GNUC_UNUSED, void *unused G_GNUC_UNUSED, void *context)
{
	Transfer *transfer = context;
	end_lookup(transfer);
	transfer->looks_up = transfer->client->spare_lookups > 0;
	transfer->client->spare_lookups -= transfer->looks_up;
	return transfer->hop.turned_away = !transfer->looks_up;
}

static void on_unpark(void *context)
{
	Client *client = context;
	while (client->parked.head && client->spare_lookups > 0) {
		Transfer *transfer = g_steal_pointer(&g_queue_pop_head_link(&client->parked)->data);
		transfer->hop.turned_away = false;
		lane_add(transfer->lane, transfer->easy);
		lane_drive(transfer->lane);
	}
}

static int on_open(void *context, curlsocktype purpose G_GNUC_UNUSED, struct curl_sockaddr *address)
{
	Transfer *transfer = context;
	end_lookup(transfer);
	/* An IPv6 address has its port in the same place. */
	if (address->family == AF_INET || address->family == AF_INET6)
		transfer->hop.port = ntohs(((const struct sockaddr_in *)&address->addr)->sin_port);
	int fd = lane_open_socket(transfer->lane, address);
	if (fd < 0 && errno != EAFNOSUPPORT)
		transfer->hop.os_error = errno;
	return fd;
}

/* It comes a second time when libcurl sets out to repeat a request whose reused connection has died. */
static int on_connected(void *context, char *address G_GNUC_UNUSED, char *own_address G_GNUC_UNUSED,
			int port G_GNUC_UNUSED, int own_port G_GNUC_UNUSED)
{
	Transfer *transfer = context;
	if (transfer->hop.sent && transfer->hop.once)
		return CURL_PREREQFUNC_ABORT;
	transfer->worn |= transfer->hop.sent;
	transfer->hop.sent = true;
	transfer->hop.os_error = 0;
	if (!transfer->connected && transfer->events->connected)
		transfer->events->connected(transfer->context);
	transfer->connected = true;
	return CURL_PREREQFUNC_OK;
}

static void tell_alive(const Transfer *transfer)
{
	if (transfer->events->alive)
		transfer->events->alive(transfer->context);
}

static int on_progress(void *context, curl_off_t to_get G_GNUC_UNUSED, curl_off_t got G_GNUC_UNUSED,
		       curl_off_t to_send G_GNUC_UNUSED, curl_off_t sent)
{
	Transfer *transfer = context;
	if (sent > transfer->uploaded)
		tell_alive(transfer);
	transfer->uploaded = sent;
	return 0;
}

static size_t on_header(char *line, size_t one G_GNUC_UNUSED, size_t size, void *context)
{
	Transfer *transfer = context;
	tell_alive(transfer);
	return answer_add_line(&transfer->answer, line, size) ? size : 0;
}

static bool is_redirected(const Transfer *transfer)
{
	return transfer->client->setup.redirects > 0 &&
	       outgoing_follows(&transfer->request, transfer->answer.status) &&
	       answer_header(&transfer->answer, "Location", 0);
}

static size_t on_body(char *bytes, size_t one G_GNUC_UNUSED, size_t size, void *context)
{
	Transfer *transfer = context;
	if (!transfer->events->body || is_redirected(transfer))
		return size;
	lane_throttle(transfer->lane);
	return answer_add_body(&transfer->answer, bytes, size, transfer->events->body, transfer->context)
		       ? size
		       : 0;
}

static void set_callbacks(Transfer *transfer)
{
	const struct {
		CURLoption function;
		CURLoption data;
		void *callback;
	} callbacks[] = {
		{ CURLOPT_RESOLVER_START_FUNCTION, CURLOPT_RESOLVER_START_DATA, on_lookup },
		{ CURLOPT_OPENSOCKETFUNCTION, CURLOPT_OPENSOCKETDATA, on_open },
		{ CURLOPT_PREREQFUNCTION, CURLOPT_PREREQDATA, on_connected },
		{ CURLOPT_XFERINFOFUNCTION, CURLOPT_XFERINFODATA, on_progress },
		{ CURLOPT_HEADERFUNCTION, CURLOPT_HEADERDATA, on_header },
		{ CURLOPT_WRITEFUNCTION, CURLOPT_WRITEDATA, on_body },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(callbacks); i++) {
		if (libcurl.set(transfer->easy, callbacks[i].function, callbacks[i].callback) != CURLE_OK)
			g_error("this libcurl is older than the one that partrun was built for");
		libcurl.set(transfer->easy, callbacks[i].data, transfer);
	}
	libcurl.set(transfer->easy, CURLOPT_PRIVATE, transfer);
	libcurl.set(transfer->easy, CURLOPT_ERRORBUFFER, transfer->detail);
}

static void set_tls(Client *client, CURL *easy)
{
	const ClientSetup *setup = &client->setup;
	libcurl.set(easy, CURLOPT_CAINFO, NULL);
	libcurl.set(easy, CURLOPT_CAPATH, NULL);
	/* Before 8.3, libcurl would add those that it has for an https proxy to the store that we lend it. */
	libcurl.set(easy, CURLOPT_PROXY_CAINFO, NULL);
	libcurl.set(easy, CURLOPT_PROXY_CAPATH, NULL);
	libcurl.set(easy, CURLOPT_PROXY_SSL_VERIFYPEER, (long)setup->verify);
	libcurl.set(easy, CURLOPT_PROXY_SSL_VERIFYHOST, setup->verify ? 2L : 0L);
	libcurl.set(easy, CURLOPT_SSL_VERIFYPEER, (long)setup->verify);
	libcurl.set(easy, CURLOPT_SSL_VERIFYHOST, setup->verify ? 2L : 0L);
	if (setup->verify)
		trust_apply(&client->trust, easy);
	libcurl.set(easy, CURLOPT_SSLCERT, setup->cert);
	libcurl.set(easy, CURLOPT_SSLKEY, setup->cert_key);
	/* Or OpenSSL would ask at the terminal, once for each connection. */
	libcurl.set(easy, CURLOPT_KEYPASSWD, setup->cert ? "" : NULL);
}

static void renew_handle(Transfer *transfer)
{
	Client *client = transfer->client;
	libcurl.curl_easy_cleanup(transfer->easy);
	CURL *easy = transfer->easy = libcurl.curl_easy_init();
	transfer->worn = false;
	lane_adopt(transfer->lane, easy);
	set_callbacks(transfer);
	set_tls(client, easy);
	libcurl.set(easy, CURLOPT_SHARE, client->share);
	libcurl.set(easy, CURLOPT_NOSIGNAL, 1L);
	libcurl.set(easy, CURLOPT_CONNECTTIMEOUT, (long)NO_TIME_LIMIT_S);
	libcurl.set(easy, CURLOPT_TCP_KEEPALIVE, 1L);
	libcurl.set(easy, CURLOPT_USERAGENT, "partrun/" PARTRUN_VERSION);
	libcurl.set(easy, CURLOPT_ACCEPT_ENCODING, ANSWER_ENCODINGS);
	libcurl.set(easy, CURLOPT_HTTP_CONTENT_DECODING, 0L);
	libcurl.set(easy, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
#if CURL_AT_LEAST_VERSION(7, 87, 0)
	/* Or an abort would hold up the loop until the name server has answered. */
	libcurl.set(easy, CURLOPT_QUICK_EXIT, 1L);
#endif
}

static Transfer *transfer_new(Client *client)
{
	Transfer *transfer = g_new0(Transfer, 1);
	transfer->client = client;
	transfer->lane = lanes_seat(client->lanes);
	outgoing_init(&transfer->request);
	answer_init(&transfer->answer);
	return transfer;
}

static void transfer_free(void *context, void *unused G_GNUC_UNUSED)
{
	Transfer *transfer = context;
	libcurl.curl_easy_cleanup(transfer->easy);
	outgoing_clear(&transfer->request);
	answer_clear(&transfer->answer);
	g_free(transfer);
}

static void begin_hop(Transfer *transfer)
{
	if (!transfer->easy || transfer->worn)
		renew_handle(transfer);
	Outgoing *request = &transfer->request;
	CURL *easy = transfer->easy;
	bool once = !transfer->client->setup.repeatable && !method_is_repeatable(request->method->str);
	/* An HTTP/2 server retires a connection by refusing streams, which libcurl does not tell from their
	 * loss. */
	bool multiplexes = !once && !transfer->client->shuns_http2 && url_is_https(request->url->str);
	transfer->hop = (Hop){ .once = once, .multiplexes = multiplexes };
	answer_reset(&transfer->answer);
	outgoing_apply(request, easy);
	libcurl.set(easy, CURLOPT_HTTP_VERSION,
		    (long)(multiplexes ? CURL_HTTP_VERSION_2TLS : CURL_HTTP_VERSION_1_1));
	libcurl.set(easy, CURLOPT_PIPEWAIT, (long)multiplexes);
	libcurl.set(easy, CURLOPT_MAXAGE_CONN, (long)(once ? IDLE_S_BEFORE_POST : IDLE_S));
	libcurl.set(easy, CURLOPT_NOPROGRESS,
		    (long)(!request->body || g_bytes_get_size(request->body) < SMALL_BODY));
	lane_add(transfer->lane, easy);
}

static void retire(Transfer *transfer)
{
	answer_reset(&transfer->answer);
	g_clear_pointer(&transfer->request.body, g_bytes_unref);
	g_ptr_array_add(transfer->client->spare, transfer);
}

static void finish(Transfer *transfer, TransferOutcome outcome, const char *cause)
{
	bool seen = transfer->accepted || (transfer->hop.sent && transfer->hop.once);
	TransferEnd end = {
		.outcome = seen && outcome != TRANSFER_WHOLE ? TRANSFER_BROKEN : outcome,
		.status = transfer->answer.status,
		.cause = cause,
		.accepted = transfer->accepted,
	};
	transfer->events->ended(transfer->context, transfer, &end);
	retire(transfer);
}

/* libcurl before 8.7 does not say whether it chose a proxy. One on the URL's own port goes unnoticed. */
static bool went_to_proxy(const Transfer *transfer)
{
	return transfer->hop.port && transfer->hop.port != url_port(transfer->request.url->str);
}

static void fail(Transfer *transfer, CURLcode code)
{
	long os_error = transfer->hop.os_error;
	if (!os_error && code == CURLE_COULDNT_CONNECT)
		libcurl.get(transfer->easy, CURLINFO_OS_ERRNO, &os_error);
	bool no_room = failure_is_lack_of_room((int)os_error, transfer->detail);
	g_autofree char *cause =
		failure_describe(code, (int)os_error, transfer->detail, went_to_proxy(transfer));
	finish(transfer,
	       failure_would_recur(code) ? TRANSFER_REFUSED
	       : transfer->hop.sent      ? TRANSFER_BROKEN
	       : no_room                 ? TRANSFER_NO_ROOM
					 : TRANSFER_UNSENT,
	       cause);
}

/* The status with which a proxy turned down CONNECT, or 0. */
static int tunnel_refusal(const Transfer *transfer)
{
	long status = 0;
	libcurl.get(transfer->easy, CURLINFO_HTTP_CONNECTCODE, &status);
	return !transfer->hop.sent && status >= STATUS_FIRST_REDIRECT ? (int)status : 0;
}

static void fail_at_proxy(Transfer *transfer, int status)
{
	const char *name = status_name(status);
	g_autofree char *cause = g_strdup_printf("the proxy opened no tunnel: HTTP %d%s%s", status,
						 name ? " " : "", name ? name : "");
	StatusMeaning meaning = status_meaning(status);
	finish(transfer,
	       meaning == MEANS_NO || meaning == MEANS_ELSEWHERE ? TRANSFER_REFUSED : TRANSFER_UNSENT, cause);
}

/* Why its body is not what was asked for, or NULL. The caller frees it. */
static char *object_to_packing(const Transfer *transfer)
{
	if (answer_is_packed_twice(&transfer->answer))
		return g_strdup("the answer is compressed more than once");
	const char *packing = answer_foreign_packing(&transfer->answer);
	if (!packing || outgoing_asks_for(&transfer->request, packing))
		return NULL;
	return g_strdup_printf("the answer is compressed with %s, which was not asked for (to keep it so, "
			       "add -H 'Accept-Encoding: %s')",
			       packing, packing);
}

/* A failed answer is told by its status, whatever its body is like. */
static void finish_whole(Transfer *transfer)
{
	g_autofree char *cause =
		transfer->answer.status < STATUS_FIRST_REDIRECT ? object_to_packing(transfer) : NULL;
	finish(transfer, cause ? TRANSFER_REFUSED : TRANSFER_WHOLE, cause);
}

static void follow(Transfer *transfer)
{
	int status = transfer->answer.status;
	transfer->accepted |= transfer->hop.once && status == STATUS_SEE_OTHER;
	transfer->hop.sent = false;
	const char *url = NULL;
	libcurl.get(transfer->easy, CURLINFO_REDIRECT_URL, &url);
	const char *objection = url && (url_is_http(url) || url_is_https(url))
					? outgoing_objection(&transfer->request, status, url)
					: "it was redirected to a URL that is not http or https";
	if (objection) {
		finish(transfer, TRANSFER_REFUSED, objection);
	} else if (transfer->redirects++ == transfer->client->setup.redirects) {
		fail(transfer, CURLE_TOO_MANY_REDIRECTS);
	} else {
		outgoing_redirect(&transfer->request, status, url);
		begin_hop(transfer);
	}
}

static void on_done(void *context, CURLcode code)
{
	Transfer *transfer = context;
	Client *client = transfer->client;
	end_lookup(transfer);
	if (transfer->hop.turned_away) {
		transfer->parked.data = transfer;
		g_queue_push_tail_link(&client->parked, &transfer->parked);
		loop_schedule(client->loop, &client->unpark, 0);
	} else if (code == CURLE_FAILED_INIT && transfer->hop.multiplexes && !transfer->answer.status) {
		/* libcurl 7.88 puts streams on a proxy's tunnel whose handshake is not over, and cannot send
		 * them. */
		client->shuns_http2 = true;
		begin_hop(transfer);
	} else if (answer_head_is_too_large(&transfer->answer)) {
		finish(transfer, TRANSFER_BROKEN,
		       "the answer's headers are past the limit of " LARGEST_HEAD_TEXT);
	} else if (code != CURLE_OK && tunnel_refusal(transfer)) {
		fail_at_proxy(transfer, tunnel_refusal(transfer));
	} else if (code != CURLE_OK) {
		fail(transfer, code);
	} else if (answer_is_cut(&transfer->answer)) {
		fail(transfer, CURLE_PARTIAL_FILE);
	} else if (is_redirected(transfer)) {
		follow(transfer);
	} else {
		finish_whole(transfer);
	}
}

/* A lane's idle connections hold descriptors too. */
static int seats_allowed(void)
{
	return (int)CLAMP(sysconf(_SC_OPEN_MAX) / DESCRIPTORS_PER_SEAT, 1, LANE_SEATS);
}

Client *client_new(Loop *loop, const ClientSetup *setup, GError **error)
{
	Trust trust = { .file = setup->cacert };
	if (!libcurl_load(error) || (setup->verify && setup->cacert && !trust_load(&trust, error)))
		return NULL;
	int seats = seats_allowed();
	Client *client = g_new(Client, 1);
	*client = (Client){ .loop = loop,
			    .setup = *setup,
			    .lanes = lanes_new(loop, seats, on_done),
			    .share = libcurl.curl_share_init(),
			    .trust = trust,
			    .spare = g_ptr_array_new(),
			    .spare_lookups = MAX(seats / SEATS_PER_LOOKUP, 1),
			    .unpark = { .fire = on_unpark, .context = client } };
	libcurl.set_share(client->share, CURLSHOPT_SHARE, CURL_LOCK_DATA_DNS);
	libcurl.set_share(client->share, CURLSHOPT_SHARE, CURL_LOCK_DATA_SSL_SESSION);
	return client;
}

void client_free(Client *client)
{
	if (!client)
		return;
	g_ptr_array_foreach(client->spare, transfer_free, NULL);
	g_ptr_array_unref(client->spare);
	lanes_free(client->lanes);
	libcurl.curl_share_cleanup(client->share);
	trust_clear(&client->trust);
	loop_schedule(client->loop, &client->unpark, NEVER);
	g_free(client);
}

Transfer *client_send(Client *client, const Request *request, const TransferEvents *events, void *context)
{
	GPtrArray *spare = client->spare;
	Transfer *transfer =
		spare->len ? g_ptr_array_remove_index_fast(spare, spare->len - 1) : transfer_new(client);
	transfer->events = events;
	transfer->context = context;
	transfer->redirects = transfer->uploaded = 0;
	transfer->connected = transfer->accepted = false;
	outgoing_set(&transfer->request, request);
	begin_hop(transfer);
	return transfer;
}

void client_pause(Client *client, bool paused)
{
	lanes_pause(client->lanes, paused);
}

int transfer_status(const Transfer *transfer)
{
	return transfer->answer.status;
}

const char *transfer_header(Transfer *transfer, const char *name, size_t index)
{
	return answer_header(&transfer->answer, name, index);
}

bool transfer_abort(Transfer *transfer)
{
	static const TransferEvents none;
	transfer->events = &none;
	if (g_steal_pointer(&transfer->parked.data))
		g_queue_unlink(&transfer->client->parked, &transfer->parked);
	else
		lane_remove(transfer->lane, transfer->easy);
	end_lookup(transfer);
	retire(transfer);
	return transfer->hop.sent || transfer->accepted;
}
