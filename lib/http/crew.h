/* Spreads requests over the CPUs, as libcurl and TLS cost several times what the rest of a request does. The
 * first few stay on the caller's loop, and a thread is started only when more are under way. Loop thread
 * only. */
#pragma once

#include "http/client.h"

typedef struct Crew Crew;

/* As in client.h, for the request in that slot. Only `ended` may come from within a call, and none may call.
 */
typedef struct {
	void (*alive)(void *context, int slot); /* the first time, it has connected */
	void (*body)(void *context, int slot, int status, const char *bytes, size_t size);
	/* Exactly once. `pause_ms` is what an error's Retry-After asks for, or 0. */
	void (*ended)(void *context, int slot, const TransferEnd *end, int64_t pause_ms);
} CrewEvents;

/* Slots count from 0. */
Crew *crew_new(Loop *loop, const ClientSetup *setup, int slots, const CrewEvents *events, void *context,
	       GError **error);
/* No request may be under way. Accepts NULL. */
void crew_free(Crew *crew);

/* Copies the request. The slot must be free. */
void crew_send(Crew *crew, int slot, const Request *request);
/* Unless its own end comes first, it ends as broken or as unsent, with no cause. */
void crew_abort(Crew *crew, int slot);
/* While paused, no body is read. */
void crew_pause(Crew *crew, bool paused);
