#include "http/retry_after.h"

#include "http/libcurl.h"

enum {
	MS_PER_S = 1000,
};

int64_t retry_after_ms(const char *value, const char *date)
{
	char *end;
	double seconds = g_ascii_strtod(value, &end);
	if (g_ascii_isdigit(*value) && !*end)
		return (int64_t)(MIN(seconds, INT32_MAX) * MS_PER_S);
	time_t until = libcurl.curl_getdate(value, NULL);
	if (until < 0)
		return MS_PER_S;
	time_t sent = date ? libcurl.curl_getdate(date, NULL) : -1;
	int64_t now_ms = sent < 0 ? g_get_real_time() / G_TIME_SPAN_MILLISECOND : sent * MS_PER_S;
	return MAX(until * MS_PER_S - now_ms, 0);
}
