#include "http/status.h"

#include <glib.h>

enum {
	FIRST_SERVER_ERROR = 500,
};

static const struct {
	int status;
	StatusMeaning meaning;
	const char *name;
} known[] = {
	{ 301, MEANS_NO, "Moved Permanently" },
	{ 302, MEANS_ELSEWHERE, "Found" },
	{ 303, MEANS_ELSEWHERE, "See Other" },
	{ 304, MEANS_NO, "Not Modified" },
	{ 307, MEANS_NO, "Temporary Redirect" },
	{ 308, MEANS_NO, "Permanent Redirect" },
	{ 400, MEANS_NO, "Bad Request" },
	{ 401, MEANS_NO, "Unauthorized" },
	{ 403, MEANS_NO, "Forbidden" },
	{ 404, MEANS_NO, "Not Found" },
	{ 405, MEANS_NO, "Method Not Allowed" },
	{ 406, MEANS_NO, "Not Acceptable" },
	{ 407, MEANS_NO, "Proxy Authentication Required" },
	{ 408, MEANS_LATER, "Request Timeout" },
	{ 409, MEANS_NO, "Conflict" },
	{ 410, MEANS_NO, "Gone" },
	{ 412, MEANS_NO, "Precondition Failed" },
	{ 413, MEANS_NO, "Content Too Large" },
	{ 414, MEANS_NO, "URI Too Long" },
	{ 415, MEANS_NO, "Unsupported Media Type" },
	{ 422, MEANS_NO, "Unprocessable Content" },
	{ 429, MEANS_LATER, "Too Many Requests" },
	{ 500, MEANS_FAULT, "Internal Server Error" },
	{ 501, MEANS_FAULT, "Not Implemented" },
	{ 502, MEANS_LOST_TRACK, "Bad Gateway" },
	{ 503, MEANS_LATER, "Service Unavailable" },
	{ 504, MEANS_LOST_TRACK, "Gateway Timeout" },
	/* Cloudflare's own 502 and 504. */
	{ 520, MEANS_LOST_TRACK, NULL },
	{ 524, MEANS_LOST_TRACK, NULL },
};

bool method_is_repeatable(const char *method)
{
	static const char *const repeatable[] = { "GET",   "HEAD",  "PUT",      "DELETE", "OPTIONS",
						  "TRACE", "QUERY", "PROPFIND", NULL };
	return g_strv_contains(repeatable, method);
}

StatusMeaning status_meaning(int status)
{
	for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
		if (known[i].status == status)
			return known[i].meaning;
	return status >= FIRST_SERVER_ERROR ? MEANS_FAULT : MEANS_NO;
}

const char *status_name(int status)
{
	for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
		if (known[i].status == status)
			return known[i].name;
	return NULL;
}
