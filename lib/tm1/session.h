/* One session on a TM1 server. It logs in when a request needs that, once for all that wait, and again when
 * the server has forgotten it. Credentials that were refused are never offered again, which could lock the
 * account. It works on one loop at a time, and keeps its cookies from one to the next. */
#pragma once

#include "tm1/instance.h"
#include "tm1/reply.h"

#define USUAL_PATIENCE_US (60 * G_TIME_SPAN_SECOND)
/* For what may have to wait until a process lets go of its locks. */
#define LONG_PATIENCE_US (10 * G_TIME_SPAN_MINUTE)

typedef struct Session Session;
typedef struct Exchange Exchange;

/* The strings are copied. */
typedef struct {
	const char *method;
	const char *path; /* after /api/v1 */
	const char *body; /* JSON, or NULL */
	bool is_async;
	int64_t patience_us; /* from when it is sent; 0 is for ever */
	size_t limit;        /* of the answer's bytes; 0 is the usual one */
} Question;

/* Comes once, from the loop. The exchange is gone by then, and the answer lasts for the call. */
typedef void Answered(void *context, Reply *reply);

/* Takes the instance. */
Session *session_new(Instance *instance);
/* Sends nothing. */
void session_free(Session *session);
const char *session_name(const Session *session);

/* Moves to that loop, unless it is there. No exchange may be under way on another. */
bool session_attach(Session *session, Loop *loop, int64_t login_patience_us, GError **error);
/* Leaves its loop, if it has one. No exchange may be under way. */
void session_detach(Session *session);

Exchange *session_ask(Session *session, const Question *question, Answered *answered, void *context);
bool session_is_open(const Session *session);
/* The session must be open, and is of no use afterwards. */
void session_close(Session *session, Answered *answered, void *context);

/* Keeps it from being sent again after a 401. Returns whether it is on its way to the server already, rather
 * than waiting for a log-in or a connection; if not, it is to be aborted. */
bool exchange_withdraw(Exchange *exchange);
/* Ends it with no answer. */
void exchange_abort(Exchange *exchange);
