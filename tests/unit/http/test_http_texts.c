#include "http/censor.h"
#include "http/libcurl.h"
#include "http/retry_after.h"
#include "http/url.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static void an_origin_has_one_spelling(void **state G_GNUC_UNUSED)
{
	static const char *const cases[][2] = {
		{ "HTTP://Example.TEST:80/A?b", "http://example.test" },
		{ "https://me:p@ss@example.test:443#x", "https://example.test" },
		{ "http:///me:word@example.test/", "http://example.test" },
		{ "https://example.test:80", "https://example.test:80" },
		{ "http://[::1]:8080?to=me@other.test", "http://[::1]:8080" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *origin = url_origin(cases[i][0]);
		assert_string_equal(origin, cases[i][1]);
	}
}

static void a_port_is_the_one_given_or_the_schemes(void **state G_GNUC_UNUSED)
{
	assert_int_equal(url_port("http://me:1@host7/a:9"), 80);
	assert_int_equal(url_port("HTTPS://[::1]?at=:9"), 443);
	assert_int_equal(url_port("https://10.0.0.1:/"), 443);
	assert_int_equal(url_port("http://[::1]:08080#1"), 8080);
}

static void retry_after_is_seconds_or_a_date_or_else_one_second(void **state G_GNUC_UNUSED)
{
	assert_true(libcurl_load(NULL));
	const char *noon = "Sat, 01 Jan 2000 12:00:00 GMT";
	assert_int_equal(retry_after_ms("0", noon), 0);
	assert_int_equal(retry_after_ms("120", noon), 120000);
	assert_int_equal(retry_after_ms("1.5", NULL), 1500);
	assert_true(retry_after_ms("99999999999999999999999", NULL) > 86400000);
	assert_int_equal(retry_after_ms("Sat, 01 Jan 2000 12:01:00 GMT", noon), 60000);
	assert_in_range(retry_after_ms("Fri, 01 Mar 301000100 10:00:00 GMT", noon), 86400000,
			INT32_MAX * 1000LL);
	assert_int_equal(retry_after_ms(noon, NULL), 0);
	assert_int_equal(retry_after_ms(noon, "rubbish"), 0);
	for (const char *const *value = (const char *const[]){ "", "-5", "soon", "nan", "5 bananas", NULL };
	     *value; value++)
		assert_int_equal(retry_after_ms(*value, noon), 1000);
}

static void gather(void *out, const char *bytes, size_t size)
{
	g_string_append_len(out, bytes, (gssize)size);
}

static void a_credential_is_withheld_however_the_answer_is_cut_up(void **state G_GNUC_UNUSED)
{
	static const char headers[] = "Authorization: Bearer token-123\0X-Short: abc\0X-Id: element-1";
	g_autoptr(GString) url = g_string_new("http://me:password@example.test/?key=token-123456");
	g_autoptr(GString) all = g_string_new_len(headers, sizeof headers);
	const char *answer = "token-123456, abc, element-1, password, token-12, token-123";
	for (size_t piece = 1; piece <= strlen(answer); piece++) {
		g_autoptr(GString) out = g_string_new(NULL);
		Censor *censor =
			censor_new(&(Request){ .url = url, .headers = all }, "element-1", gather, out);
		for (size_t at = 0; at < strlen(answer); at += piece)
			censor_write(censor, answer + at, strnlen(answer + at, piece));
		censor_close(censor);
		assert_string_equal(out->str, "[withheld], abc, element-1, [withheld], token-12, [withheld]");
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_origin_has_one_spelling),
		cmocka_unit_test(a_port_is_the_one_given_or_the_schemes),
		cmocka_unit_test(retry_after_is_seconds_or_a_date_or_else_one_second),
		cmocka_unit_test(a_credential_is_withheld_however_the_answer_is_cut_up),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
