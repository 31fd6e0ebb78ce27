#include "http/outgoing.h"

#include "base/strlist.h"
#include "http/status.h"
#include "http/url.h"

#include <string.h>

void outgoing_init(Outgoing *outgoing)
{
	*outgoing = (Outgoing){ g_string_new(NULL),
				g_string_new(NULL),
				g_string_new(NULL),
				NULL,
				g_array_new(false, false, sizeof(struct curl_slist)),
				false };
}

static bool begins(const char *header, const char *start)
{
	return g_ascii_strncasecmp(header, start, strlen(start)) == 0;
}

static void add_header(GString *headers, const char *header, bool has_body)
{
	size_t name = strcspn(header, ":");
	const char *value = header + name + 1;
	/* Whoever offers gzip among others gets our own offer, as we could not unpack those. */
	if (begins(header, "Accept-Encoding:") && strstr(value, "gzip"))
		return;
	/* libcurl would announce this length and send the whole body, of which the server reads only so much.
	 */
	if (has_body && begins(header, "Content-Length:"))
		return;
	/* To libcurl, "NAME:" means none, and "NAME;" an empty one. */
	if (value[strspn(value, " \t")])
		g_string_append(headers, header);
	else
		g_string_append_c(g_string_append_len(headers, header, (gssize)name), ';');
	g_string_append_c(headers, '\0');
}

bool outgoing_asks_for(const Outgoing *outgoing, const char *packing)
{
	strlist_foreach (outgoing->headers, header)
		if (begins(header, "Accept-Encoding:") && strcasestr(header, packing))
			return true;
	return false;
}

void outgoing_set(Outgoing *outgoing, const Request *request)
{
	g_string_assign(outgoing->method, request->method);
	url_assign(outgoing->url, request->url->str);
	g_string_truncate(outgoing->headers, 0);
	strlist_foreach (request->headers, header)
		add_header(outgoing->headers, header, request->body);
	g_bytes_unref(outgoing->body);
	outgoing->body = request->body ? g_bytes_ref(request->body) : NULL;
	outgoing->body_has_secret = request->body_has_secret;
}

static bool is(const Outgoing *outgoing, const char *method)
{
	return strcmp(outgoing->method->str, method) == 0;
}

bool outgoing_follows(const Outgoing *outgoing, int status)
{
	if (status == STATUS_MOVED || status == STATUS_FOUND)
		return is(outgoing, "GET") || is(outgoing, "HEAD");
	return status == STATUS_SEE_OTHER || status == STATUS_TEMPORARY_REDIRECT ||
	       status == STATUS_PERMANENT_REDIRECT;
}

static bool is_same_origin(const char *one, const char *other)
{
	g_autofree char *from = url_origin(one);
	g_autofree char *to = url_origin(other);
	return g_str_equal(from, to);
}

const char *outgoing_objection(const Outgoing *outgoing, int status, const char *url)
{
	if (!outgoing->body || status == STATUS_SEE_OTHER)
		return NULL;
	if (url_is_https(outgoing->url->str) && !url_is_https(url))
		return "it was redirected from https to http, where its body may not go";
	if (outgoing->body_has_secret && !is_same_origin(outgoing->url->str, url))
		return "it was redirected to another scheme, host or port, and its body holds an {env:NAME}";
	return NULL;
}

static bool goes_along(const char *header, bool same_origin, bool has_body)
{
	if (begins(header, "Content-"))
		return has_body;
	return same_origin || begins(header, "Accept:") || begins(header, "Accept-") ||
	       begins(header, "Range:") || begins(header, "User-Agent:");
}

void outgoing_redirect(Outgoing *outgoing, int status, const char *url)
{
	g_autoptr(GString) before = g_steal_pointer(&outgoing->url);
	url_assign(outgoing->url = g_string_new(NULL), url);
	bool same_origin = is_same_origin(before->str, url);
	if (same_origin)
		url_inherit_user(outgoing->url, before->str);
	if (status == STATUS_SEE_OTHER && !is(outgoing, "HEAD")) {
		g_string_assign(outgoing->method, "GET");
		g_clear_pointer(&outgoing->body, g_bytes_unref);
	}
	g_autoptr(GString) headers = g_steal_pointer(&outgoing->headers);
	outgoing->headers = g_string_new(NULL);
	strlist_foreach (headers, header)
		if (goes_along(header, same_origin, outgoing->body))
			strlist_add(outgoing->headers, header);
}

static void list_header(GArray *list, const char *header)
{
	g_array_append_vals(list, &(struct curl_slist){ .data = (char *)header }, 1);
}

static struct curl_slist *list_headers(Outgoing *outgoing, bool uploads)
{
	GArray *list = g_array_set_size(outgoing->list, 0);
	strlist_foreach (outgoing->headers, header)
		list_header(list, header);
	/* Or libcurl would make up a type, wait a second for leave to send, and send again after a 417. */
	if (uploads) {
		list_header(list, "Content-Type:");
		list_header(list, "Expect:");
	}
	struct curl_slist *nodes = (struct curl_slist *)list->data;
	for (guint i = 1; i < list->len; i++)
		nodes[i - 1].next = &nodes[i];
	return list->len ? nodes : NULL;
}

void outgoing_apply(Outgoing *outgoing, CURL *easy)
{
	bool uploads = outgoing->body || is(outgoing, "POST") || is(outgoing, "PUT") || is(outgoing, "PATCH");
	libcurl.set(easy, CURLOPT_URL, outgoing->url->str);
	libcurl.set(easy, CURLOPT_HTTPGET, 1L);
	if (uploads) {
		gsize size = 0;
		const char *bytes = outgoing->body ? g_bytes_get_data(outgoing->body, &size) : NULL;
		libcurl.set(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)size);
		libcurl.set(easy, CURLOPT_POSTFIELDS, bytes ? bytes : "");
	} else if (is(outgoing, "HEAD")) {
		libcurl.set(easy, CURLOPT_NOBODY, 1L);
	}
	libcurl.set(easy, CURLOPT_CUSTOMREQUEST,
		    is(outgoing, uploads ? "POST" : "GET") ? NULL : outgoing->method->str);
	libcurl.set(easy, CURLOPT_HTTPHEADER, list_headers(outgoing, uploads));
}

void outgoing_clear(Outgoing *outgoing)
{
	g_string_free(outgoing->method, true);
	g_string_free(outgoing->url, true);
	g_string_free(outgoing->headers, true);
	g_bytes_unref(outgoing->body);
	g_array_unref(outgoing->list);
}
