/* Retry-After never asks for a pause that is negative, or too long to be added to the clock. */
#include "support.h"

#include "http/libcurl.h"
#include "http/retry_after.h"

void fuzz(Bytes input)
{
	g_assert_true(libcurl_load(NULL));
	g_autofree char *value = take_line(&input);
	g_autofree char *date = take_line(&input);
	int64_t ms = retry_after_ms(value, *date ? date : NULL);
	g_assert_cmpint(ms, >=, 0);
	g_assert_cmpint(ms, <=, INT64_MAX / 2 / G_TIME_SPAN_MILLISECOND);
}
