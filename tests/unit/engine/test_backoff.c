#include "engine/backoff.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void assert_delay(int64_t first_us, int failures, int64_t least)
{
	g_autoptr(GRand) jitter = g_rand_new_with_seed(1);
	for (int draw = 0; draw < 100; draw++)
		assert_in_range(backoff_us(first_us, failures, jitter), least, least + least / 4);
}

static void the_delay_doubles_up_to_an_hour(void **state G_GNUC_UNUSED)
{
	assert_delay(G_TIME_SPAN_SECOND, 1, G_TIME_SPAN_SECOND);
	assert_delay(G_TIME_SPAN_SECOND, 4, 8 * G_TIME_SPAN_SECOND);
	assert_delay(G_TIME_SPAN_SECOND, 1000000, G_TIME_SPAN_HOUR);
	assert_delay(G_TIME_SPAN_DAY, 5, G_TIME_SPAN_DAY);
	assert_delay(0, 1000000, 0);
}

static void tasks_that_fail_together_do_not_retry_together(void **state G_GNUC_UNUSED)
{
	g_autoptr(GRand) jitter = g_rand_new_with_seed(1);
	int64_t first = backoff_us(G_TIME_SPAN_SECOND, 1, jitter);
	assert_int_not_equal(first, backoff_us(G_TIME_SPAN_SECOND, 1, jitter));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_delay_doubles_up_to_an_hour),
		cmocka_unit_test(tasks_that_fail_together_do_not_retry_together),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
