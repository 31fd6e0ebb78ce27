#include "tm1/reply.h"

#include "base/show.h"
#include "http/censor.h"

#include <stdlib.h>
#include <string.h>

#define ASYNC "_async('"
#define LINE_END "\r\n"

enum {
	MESSAGE_SHOWN = 1000,
	/* Only a list of elements is longer, and that is walked. */
	LARGEST_TREE = 16 << 20,
};

bool reply_is_good(const Reply *reply)
{
	return reply->outcome == TRANSFER_WHOLE && reply->status / 100 == 2;
}

json_t *reply_json(const Reply *reply)
{
	if (reply->body->len > LARGEST_TREE)
		return NULL;
	return json_loadb(reply->body->str, reply->body->len, JSON_DECODE_INT_AS_REAL, NULL);
}

static char *own_message(const Reply *reply)
{
	g_autoptr(json_t) json = reply_json(reply);
	const char *message = json_text_at(json_object_get(json, "error"), "message");
	return message ? censor_text(message) : NULL;
}

bool reply_is_from_tm1(const Reply *reply)
{
	g_autofree char *message = own_message(reply);
	return message != NULL;
}

char *reply_explain(const Reply *reply, const char *instance)
{
	if (reply->outcome != TRANSFER_WHOLE)
		return g_strdup(reply->cause);
	g_autofree char *message = own_message(reply);
	GString *text = g_string_new(NULL);
	g_string_printf(text, "the TM1 instance %s answered with status %d", instance, reply->status);
	if (message)
		show_text_briefly(g_string_append(text, ": "), g_strstrip(message), MESSAGE_SHOWN);
	else if (reply_is_good(reply))
		g_string_append(text, ", but not as TM1 does");
	return g_string_free(text, FALSE);
}

/* Only the id is taken: behind a gateway the rest may name a server that cannot be reached, or trusted. */
char *reply_async_path(const Reply *reply)
{
	const char *start = reply_is_good(reply) && reply->location ? strstr(reply->location, ASYNC) : NULL;
	if (!start)
		return NULL;
	start += strlen(ASYNC);
	g_autofree char *id = g_strndup(start, strcspn(start, "'"));
	g_autofree char *escaped = g_uri_escape_string(id, "%+=", FALSE);
	return g_strconcat("/" ASYNC, escaped, "')", NULL);
}

static void join_chunks(GString *body)
{
	size_t size = 0;
	const char *end = body->str + body->len;
	for (const char *at = body->str, *data; (data = strstr(at, LINE_END));) {
		data += strlen(LINE_END);
		size_t chunk = MIN(strtoul(at, NULL, 16), (size_t)(end - data));
		if (chunk == 0)
			break;
		memmove(body->str + size, data, chunk);
		size += chunk;
		at = data + MIN(chunk + strlen(LINE_END), (size_t)(end - data));
	}
	g_string_truncate(body, size);
}

static int read_status(const char *text)
{
	return (int)CLAMP(g_ascii_strtoll(text, NULL, 10), 0, G_MAXINT16);
}

bool reply_unwrap(Reply *reply)
{
	if (reply->outcome != TRANSFER_WHOLE)
		return false;
	GString *body = reply->body;
	if (!g_str_has_prefix(body->str, "HTTP/")) {
		if (reply->async_result)
			reply->status = read_status(reply->async_result);
		return reply->async_result != NULL;
	}
	const char *gap = strstr(body->str, LINE_END LINE_END);
	gssize size = gap ? gap - body->str + (gssize)strlen(LINE_END LINE_END) : (gssize)strlen(body->str);
	g_autofree char *head = g_ascii_strdown(body->str, size);
	reply->status = read_status(head + strcspn(head, " "));
	g_string_erase(body, 0, size);
	if (strstr(head, "\ntransfer-encoding: chunked"))
		join_chunks(body);
	return true;
}
