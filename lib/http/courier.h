/* A client that works to orders and sends back news, on the caller's loop or on a thread of its own. For this
 * folder only. */
#pragma once

#include "http/client.h"

typedef struct Courier Courier;

/* The caller's number for a request, from 0. It is free again after NEWS_ENDED. */
typedef int Slot;

typedef struct {
	enum {
		NEWS_ALIVE, /* it has connected, or shown life since */
		NEWS_BODY,  /* the enclosure is a piece of it */
		NEWS_ENDED, /* the enclosure is the cause with its NUL, if there is one */
	} kind;
	Slot slot;
	TransferEnd end;  /* without its cause; before the end, only the status */
	int64_t pause_ms; /* what an error's Retry-After asks for */
} News;

typedef struct {
	Loop *loop;
	const ClientSetup *client;
	bool has_thread;
	/* On the caller's loop, perhaps from within courier_abort. */
	void (*read)(void *context, const void *news, const char *enclosure, size_t size);
	void *context;
} CourierSetup;

Courier *courier_new(const CourierSetup *setup, GError **error);
/* No request may be under way. One with a thread begins to close its connections, and takes no more orders.
 */
void courier_dismiss(Courier *courier);
/* After courier_dismiss. */
void courier_free(Courier *courier);

/* Copies the request. */
void courier_send(Courier *courier, Slot slot, const Request *request);
/* Unless it has ended already, it ends as broken or as unsent, with no cause. */
void courier_abort(Courier *courier, Slot slot);
void courier_pause(Courier *courier, bool paused);
