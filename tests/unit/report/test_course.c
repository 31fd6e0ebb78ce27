#include "report/order.h"
#include "report/page.h"
#include "report/replay.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum {
	BEGAN = 1000000,
	ROUNDS = 200,
};

static Timeline *timeline_new(void)
{
	Timeline *timeline = g_new0(Timeline, 1);
	timeline->run = g_new0(Run, 1);
	timeline->run->started = timeline->finished = BEGAN;
	timeline->stints = g_array_new(false, false, sizeof(Stint));
	timeline->past = g_array_new(false, false, sizeof(PastRun));
	return timeline;
}

static void add_task(Timeline *timeline, int thread, int64_t from_ms, int64_t to_ms)
{
	Stint stint = { .started = BEGAN + from_ms,
			.ready = BEGAN + from_ms,
			.finished = BEGAN + to_ms,
			.task = timeline->stints->len + 1,
			.thread = thread,
			.attempt = 1,
			.state = TASK_COMPLETED,
			.is_first = true,
			.is_last = true };
	g_array_append_val(timeline->stints, stint);
	timeline->finished = MAX(timeline->finished, stint.finished);
}

static int64_t value_of(const void *item)
{
	return *(const int64_t *)item;
}

static void the_order_is_ascending_and_stable_for_keys_of_any_size(void **state G_GNUC_UNUSED)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (int round = 0; round < ROUNDS; round++) {
		int64_t keys[ROUNDS];
		g_autoptr(GPtrArray) items = g_ptr_array_new();
		for (int i = 0; i < round; i++) {
			uint64_t bits = (uint64_t)g_rand_int(random) << 32 | g_rand_int(random);
			keys[i] = (int64_t)bits >> round % 64;
			g_ptr_array_add(items, &keys[i]);
		}
		order_by(items, value_of);
		assert_int_equal(items->len, round);
		for (int i = 1; i < round; i++) {
			const int64_t *before = items->pdata[i - 1];
			const int64_t *after = items->pdata[i];
			assert_true(*before < *after || (*before == *after && before < after));
		}
	}
}

static void a_replay_of_a_run_that_wasted_no_time_takes_as_long_as_it_did(void **state G_GNUC_UNUSED)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(2);
	for (int round = 0; round < ROUNDS; round++) {
		g_autoptr(Timeline) timeline = timeline_new();
		int64_t free_at[20] = { 0 };
		int threads = round % 20 + 1;
		for (int task = 0; task < threads + round; task++) {
			int first = 0;
			for (int thread = 1; thread < threads; thread++)
				first = free_at[thread] < free_at[first] ? thread : first;
			int64_t from_ms = free_at[first];
			free_at[first] += g_rand_int_range(random, 1, 5000);
			add_task(timeline, first, from_ms, free_at[first]);
		}
		g_autoptr(Course) course = course_new(timeline);
		assert_int_equal(course->loads->len, threads);
		assert_int_equal(replay_ms(course->tasks, threads), course->span_ms);
		assert_int_equal(replay_ms(course->longest, 1), course->busy_ms);
		assert_int_equal(course->busy_ms + course->tail_ms, course->span_ms * threads);
	}
}

static void the_clock_skips_a_resume_and_gaps_that_outlast_the_work(void **state G_GNUC_UNUSED)
{
	g_autoptr(Timeline) timeline = timeline_new();
	add_task(timeline, 1, 60000, 65000);
	add_task(timeline, 2, 68000, 73000);
	add_task(timeline, 1, 73500, 74500);
	timeline->resumed = BEGAN + 73400;
	g_autoptr(Course) course = course_new(timeline);
	assert_int_equal(course->pauses->len, 2);
	const Pause *pauses = &g_array_index(course->pauses, Pause, 0);
	assert_true(pauses[0].at_ms == 0 && pauses[0].length_ms == 60000 && !pauses[0].is_resume);
	assert_true(pauses[1].at_ms == 13000 && pauses[1].length_ms == 500 && pauses[1].is_resume);
	assert_int_equal(g_array_index(timeline->stints, Stint, 2).started, 13000);
	assert_int_equal(course->length_ms, 14000);
}

static void only_the_longest_pauses_are_skipped(void **state G_GNUC_UNUSED)
{
	g_autoptr(Timeline) timeline = timeline_new();
	for (int64_t i = 0; i < 20; i++)
		add_task(timeline, 1, i * i * 10000, i * i * 10000 + 1);
	g_autoptr(Course) course = course_new(timeline);
	assert_int_equal(course->pauses->len, MOST_PAUSES);
	int64_t kept = 19 - MOST_PAUSES;
	assert_int_equal(course->length_ms, kept * kept * 10000 + 1 + MOST_PAUSES);
}

static void any_bytes_become_short_valid_text_with_no_markup(void **state G_GNUC_UNUSED)
{
	static const char *const pieces[] = {
		"<", ">", "&", "\"", "'", "\x1b", "\xff", "é", "\x80", "\n", "a"
	};
	g_autoptr(GRand) random = g_rand_new_with_seed(3);
	for (int round = 0; round < ROUNDS * 5; round++) {
		g_autoptr(GString) text = g_string_new(NULL);
		g_autoptr(GString) out = g_string_new(NULL);
		for (int i = g_rand_int_range(random, 0, 200); i > 0; i--)
			g_string_append(
				text, pieces[g_rand_int_range(random, 0, round % G_N_ELEMENTS(pieces) + 1)]);
		size_t length = (size_t)g_rand_int_range(random, PAGE_SHORTEST_TEXT, 300);
		page_text(&(Page){ .out = out }, text->str, length);
		assert_in_range(out->len, text->len > 0, 2 * length);
		assert_true(g_utf8_validate(out->str, -1, NULL));
		assert_null(strpbrk(out->str, "<>\"'\x1b\n"));
	}
}

static void figures_are_grouped_and_long_spans_count_days(void **state G_GNUC_UNUSED)
{
	assert_true(g_str_equal(figure_count(999).text, "999"));
	assert_true(g_str_equal(figure_count(-100000).text, "-100,000"));
	assert_true(g_str_equal(figure_count(INT64_MIN).text, "-9,223,372,036,854,775,808"));
	assert_true(g_str_equal(figure_span(INT64_C(86400000) * 30000).text, "30,000d00h"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_order_is_ascending_and_stable_for_keys_of_any_size),
		cmocka_unit_test(a_replay_of_a_run_that_wasted_no_time_takes_as_long_as_it_did),
		cmocka_unit_test(the_clock_skips_a_resume_and_gaps_that_outlast_the_work),
		cmocka_unit_test(only_the_longest_pauses_are_skipped),
		cmocka_unit_test(any_bytes_become_short_valid_text_with_no_markup),
		cmocka_unit_test(figures_are_grouped_and_long_spans_count_days),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
