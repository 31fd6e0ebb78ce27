#include "base/duration.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static int64_t parsed(const char *text)
{
	int64_t ms = 0;
	return duration_parse(text, &ms, NULL) ? ms : -1;
}

static void units_add_up_and_a_bare_number_is_seconds(void **state G_GNUC_UNUSED)
{
	assert_int_equal(parsed("250ms"), 250);
	assert_int_equal(parsed("30"), 30000);
	assert_int_equal(parsed("0"), 0);
	assert_int_equal(parsed("0.1"), 100);
	assert_int_equal(parsed(".5s"), 500);
	assert_int_equal(parsed("1h30m"), 5400000);
	assert_int_equal(parsed("1 H 30 m"), 5400000);
	assert_int_equal(parsed("1.5h"), 5400000);
	assert_int_equal(parsed("2d"), 172800000);
}

static void what_is_unclear_or_out_of_range_is_refused(void **state G_GNUC_UNUSED)
{
	const char *const bad[] = { "",
				    "s",
				    "-1",
				    "1h30",
				    "30m1h",
				    "1s1s",
				    "1 hr",
				    "1,5",
				    "1.s",
				    "1e3",
				    "0.5ms",
				    "36501d",
				    "99999999999999999999999d" };
	for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
		if (parsed(bad[i]) != -1)
			fail_msg("accepted \"%s\"", bad[i]);
}

static void a_formatted_duration_reads_back(void **state G_GNUC_UNUSED)
{
	g_autofree char *sample = duration_format(5400000);
	assert_string_equal(sample, "1h30m");
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (int i = 0; i < 1000; i++) {
		int64_t ms = (int64_t)g_rand_int_range(random, 0, 1000000) * i;
		g_autofree char *text = duration_format(ms);
		assert_int_equal(parsed(text), ms);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(units_add_up_and_a_bare_number_is_seconds),
		cmocka_unit_test(what_is_unclear_or_out_of_range_is_refused),
		cmocka_unit_test(a_formatted_duration_reads_back),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
