/* HTTP transfers on the loop, any number at once. libcurl is loaded for the first client, so that no other
 * verb pays for it. A client never sends a request twice by itself if the method is unsafe to repeat, never
 * times anything, speaks only http and https, and takes no credential to another origin. Loop thread only. */
#pragma once

#include "loop/loop.h"
#include "work/request.h"

typedef struct Client Client;
typedef struct Transfer Transfer;

/* The strings are borrowed, and may be NULL. */
typedef struct {
	bool verify;
	const char *cacert;
	const char *cert;
	const char *cert_key;
	int64_t redirects;
	bool repeatable; /* every request may be sent twice, whatever its method */
} ClientSetup;

typedef enum {
	TRANSFER_WHOLE,   /* an answer came, to its end, whatever its status */
	TRANSFER_UNSENT,  /* no server can have seen the request; another try may do better */
	TRANSFER_REFUSED, /* it had no effect, and would fail again: a bad URL, an untrusted certificate */
	TRANSFER_NO_ROOM, /* unsent, for want of descriptors or ports */
	TRANSFER_BROKEN,  /* it may have arrived, and no whole answer came */
} TransferOutcome;

typedef struct {
	TransferOutcome outcome;
	int status;        /* 0 if none came */
	const char *cause; /* unless it is whole; equal causes read the same, and hold no credential */
	bool accepted;     /* it was carried out, and all this is about the page that its 303 pointed to */
} TransferEnd;

/* None comes from within a call to the client. Only `ended` may call it. All but that one may be NULL. */
typedef struct {
	void (*connected)(void *context);
	/* Some of the request went out, or a header came in. */
	void (*alive)(void *context);
	/* Of the last answer, after any redirects, and decompressed. */
	void (*body)(void *context, const char *bytes, size_t size);
	/* Exactly once, unless it was aborted. The transfer is gone after the call. */
	void (*ended)(void *context, Transfer *transfer, const TransferEnd *end);
} TransferEvents;

Client *client_new(Loop *loop, const ClientSetup *setup, GError **error);
/* No transfer may be under way. Accepts NULL. */
void client_free(Client *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Client, client_free)

/* Copies the request. */
Transfer *client_send(Client *client, const Request *request, const TransferEvents *events, void *context);
/* While paused, no body is read. */
void client_pause(Client *client, bool paused);

/* 0 until it has come. */
int transfer_status(const Transfer *transfer);
/* The value of the answer's header of that name, counting equal ones from 0, or NULL. Only from within
 * `ended`, and valid until that returns. */
const char *transfer_header(Transfer *transfer, const char *name, size_t index);
/* Ends it at once, with no event. Returns whether a server may have seen the request. */
bool transfer_abort(Transfer *transfer);
