/* What came of a request to a TM1 server. */
#pragma once

#include "base/json.h"
#include "http/client.h"

enum {
	HTTP_ACCEPTED = 202,
	HTTP_UNAUTHORIZED = 401,
	HTTP_NOT_FOUND = 404,
};

/* All is borrowed. A request that waited for a log-in which failed was not sent. */
typedef struct {
	TransferOutcome outcome;
	const char *cause; /* unless it is whole: a sentence that names the instance */
	int status;
	GString *body;
	bool is_cut;          /* at the question's limit; it is then not whole, but has its body so far */
	const char *location; /* these two headers may be NULL */
	const char *async_result;
} Reply;

/* Whether it is whole, with a status of 2xx. */
bool reply_is_good(const Reply *reply);
/* NULL unless the body is JSON. */
json_t *reply_json(const Reply *reply);
/* Whether the body is TM1's own account of an error, rather than a proxy's page. */
bool reply_is_from_tm1(const Reply *reply);
/* Says what went wrong, with TM1's message if there is one. Other bodies are never quoted. The caller frees
 * it. */
char *reply_explain(const Reply *reply, const char *instance);

/* The path to poll, if the answer accepts an asynchronous request, or NULL. The caller frees it. */
char *reply_async_path(const Reply *reply);
/* Turns the answer to a poll into the one that it carries, if it carries one, in its body or by its header.
 */
bool reply_unwrap(Reply *reply);
