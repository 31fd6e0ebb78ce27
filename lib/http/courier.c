#include "http/courier.h"

#include "http/mailbox.h"
#include "http/retry_after.h"
#include "http/status.h"

#include <errno.h>
#include <pthread.h>

#include <string.h>

enum {
	/* Each line of a head is a sign of life, and one is enough. */
	ALIVE_INTERVAL_US = 10000,
};

typedef struct {
	enum {
		ORDER_SEND, /* the enclosure is the method, the URL and each header, each with a NUL */
		ORDER_ABORT,
		ORDER_PAUSE,
		ORDER_GO_ON,
		ORDER_QUIT,
	} kind;
	Slot slot;
	GBytes *body; /* a reference of its own, or NULL */
	bool body_has_secret;
} Instruction;

typedef struct {
	Courier *courier;
	Slot slot;
	Transfer *transfer;
	int64_t alive_at;
} Errand;

struct Courier {
	Mailbox *orders;
	Mailbox *news;

	/* The caller's. */
	GString *enclosure;
	Loop *own_loop;
	bool has_thread;
	pthread_t thread;

	/* Its own thread's, while there is one. */
	Loop *loop;
	Client *client;
	GPtrArray *errands; /* by slot */
	bool quits;
};

static void on_alive(void *context)
{
	Errand *errand = context;
	int64_t now = loop_now(errand->courier->loop);
	if (now < errand->alive_at + ALIVE_INTERVAL_US)
		return;
	errand->alive_at = now;
	mailbox_post(errand->courier->news, &(News){ .kind = NEWS_ALIVE, .slot = errand->slot }, NULL, 0);
}

static void on_body(void *context, const char *bytes, size_t size)
{
	const Errand *errand = context;
	News news = { .kind = NEWS_BODY,
		      .slot = errand->slot,
		      .end.status = transfer_status(errand->transfer) };
	mailbox_post(errand->courier->news, &news, bytes, size);
}

static void on_ended(void *context, Transfer *transfer, const TransferEnd *end)
{
	Errand *errand = context;
	News news = { .kind = NEWS_ENDED, .slot = errand->slot, .end = *end };
	const char *pause =
		end->status >= STATUS_FIRST_ERROR ? transfer_header(transfer, "Retry-After", 0) : NULL;
	if (pause)
		news.pause_ms = retry_after_ms(pause, transfer_header(transfer, "Date", 0));
	news.end.cause = NULL;
	errand->transfer = NULL;
	mailbox_post(errand->courier->news, &news, end->cause, end->cause ? strlen(end->cause) + 1 : 0);
}

static Errand *errand_of(Courier *courier, Slot slot)
{
	while ((guint)slot >= courier->errands->len)
		g_ptr_array_add(courier->errands, g_new0(Errand, 1));
	return courier->errands->pdata[slot];
}

static void send_request(Courier *courier, const Instruction *order, const char *enclosure, size_t size)
{
	static const TransferEvents events = { on_alive, on_alive, on_body, on_ended };
	GString url = { .str = strchr(enclosure, '\0') + 1 };
	url.len = strlen(url.str);
	GString headers = { .str = url.str + url.len + 1 };
	headers.len = (size_t)(enclosure + size - headers.str);
	g_autoptr(GBytes) body = order->body;
	Errand *errand = errand_of(courier, order->slot);
	*errand = (Errand){ .courier = courier, .slot = order->slot };
	errand->transfer = client_send(courier->client,
				       &(Request){ enclosure, &url, &headers, body, order->body_has_secret },
				       &events, errand);
}

static void abort_request(Errand *errand)
{
	if (errand->transfer)
		on_ended(errand, NULL,
			 &(TransferEnd){ .outcome = transfer_abort(errand->transfer) ? TRANSFER_BROKEN
										     : TRANSFER_UNSENT });
}

static void obey(void *context, const void *letter, const char *enclosure, size_t size)
{
	Courier *courier = context;
	const Instruction *order = letter;
	switch (order->kind) {
	case ORDER_SEND:
		send_request(courier, order, enclosure, size);
		break;
	case ORDER_ABORT:
		abort_request(errand_of(courier, order->slot));
		break;
	case ORDER_PAUSE:
	case ORDER_GO_ON:
		client_pause(courier->client, order->kind == ORDER_PAUSE);
		break;
	case ORDER_QUIT:
		courier->quits = true;
		break;
	}
}

static void *serve(void *context)
{
	Courier *courier = context;
	while (!courier->quits)
		loop_turn(courier->loop, NEVER);
	g_clear_pointer(&courier->client, client_free);
	return NULL;
}

/* The thread inherits the mask that keeps the run's signals for its loop. */
static bool start_thread(Courier *courier, GError **error)
{
	errno = pthread_create(&courier->thread, NULL, serve, courier);
	courier->has_thread = errno == 0;
	return courier->has_thread || error_set_errno(error, ERROR_SYSTEM, "cannot start a thread");
}

static bool equip(Courier *courier, const CourierSetup *setup, GError **error)
{
	courier->loop = setup->has_thread ? courier->own_loop = loop_new(error) : setup->loop;
	if (!courier->loop)
		return false;
	MailboxSetup orders = { setup->loop, courier->loop, sizeof(Instruction), false, obey, courier };
	MailboxSetup news = { courier->loop, setup->loop, sizeof(News), true, setup->read, setup->context };
	return (courier->client = client_new(courier->loop, setup->client, error)) &&
	       (courier->orders = mailbox_new(&orders, error)) &&
	       (courier->news = mailbox_new(&news, error)) &&
	       (!setup->has_thread || start_thread(courier, error));
}

Courier *courier_new(const CourierSetup *setup, GError **error)
{
	Courier *courier = g_new0(Courier, 1);
	courier->enclosure = g_string_new(NULL);
	courier->errands = g_ptr_array_new_with_free_func(g_free);
	if (equip(courier, setup, error))
		return courier;
	courier_free(courier);
	return NULL;
}

void courier_dismiss(Courier *courier)
{
	mailbox_post(courier->orders, &(Instruction){ .kind = ORDER_QUIT }, NULL, 0);
	mailbox_flush(courier->orders);
}

void courier_free(Courier *courier)
{
	if (courier->has_thread)
		pthread_join(courier->thread, NULL);
	client_free(courier->client);
	mailbox_free(courier->orders);
	mailbox_free(courier->news);
	loop_free(courier->own_loop);
	g_ptr_array_unref(courier->errands);
	g_string_free(courier->enclosure, true);
	g_free(courier);
}

void courier_send(Courier *courier, Slot slot, const Request *request)
{
	Instruction order = { .kind = ORDER_SEND,
			      .slot = slot,
			      .body = request->body ? g_bytes_ref(request->body) : NULL,
			      .body_has_secret = request->body_has_secret };
	GString *enclosure = g_string_append_c(g_string_assign(courier->enclosure, request->method), '\0');
	g_string_append_len(enclosure, request->url->str, (gssize)request->url->len + 1);
	g_string_append_len(enclosure, request->headers->str, (gssize)request->headers->len);
	mailbox_post(courier->orders, &order, enclosure->str, enclosure->len);
}

void courier_abort(Courier *courier, Slot slot)
{
	mailbox_post(courier->orders, &(Instruction){ .kind = ORDER_ABORT, .slot = slot }, NULL, 0);
}

void courier_pause(Courier *courier, bool paused)
{
	mailbox_post(courier->orders, &(Instruction){ .kind = paused ? ORDER_PAUSE : ORDER_GO_ON }, NULL, 0);
}
