#include "http/retry_after.h"

#include "http/libcurl.h"

enum {
	MS_PER_S = 1000,
};

static int64_t pause_of(double seconds)
{
	return (int64_t)(CLAMP(seconds, 0, INT32_MAX) * MS_PER_S);
}

int64_t retry_after_ms(const char *value, const char *date)
{
	char *end;
	double seconds = g_ascii_strtod(value, &end);
	if (g_ascii_isdigit(*value) && !*end)
		return pause_of(seconds);
	time_t until = libcurl.curl_getdate(value, NULL);
	if (until < 0)
		return MS_PER_S;
	time_t sent = date ? libcurl.curl_getdate(date, NULL) : -1;
	double now = sent < 0 ? (double)g_get_real_time() / G_USEC_PER_SEC : (double)sent;
	return pause_of((double)until - now);
}
