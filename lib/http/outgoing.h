/* A request as it goes out: a copy that lasts as long as its transfer, and that redirects change. For this
 * folder only. */
#pragma once

#include "http/libcurl.h"
#include "work/request.h"

typedef struct {
	GString *method;
	GString *url;
	GString *headers; /* each with a NUL, as libcurl spells them */
	GBytes *body;     /* NULL if there is none */
	GArray *list;
	bool body_has_secret;
} Outgoing;

void outgoing_init(Outgoing *outgoing);
/* Takes the place of the request before. */
void outgoing_set(Outgoing *outgoing, const Request *request);

/* Whether its own headers ask for a body that is compressed that way. */
bool outgoing_asks_for(const Outgoing *outgoing, const char *packing);

/* Whether an answer with this status and a Location is one to follow. A 301 or 302 to a request that changes
 * something is not: it leaves open whether that was done, and a GET in its place would look like success. */
bool outgoing_follows(const Outgoing *outgoing, int status);
/* Why its body must not go to that http or https URL, or NULL. */
const char *outgoing_objection(const Outgoing *outgoing, int status, const char *url);
/* Turns it to an http or https URL. Only those headers that describe the data go to another origin. */
void outgoing_redirect(Outgoing *outgoing, int status, const char *url);

/* The handle then points into it. */
void outgoing_apply(Outgoing *outgoing, CURL *easy);
void outgoing_clear(Outgoing *outgoing);
