#include "display/scene.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define SECOND G_TIME_SPAN_SECOND

static void complete(Scene *scene, int64_t count, int64_t at)
{
	scene_clear(scene);
	scene->ended[TASK_COMPLETED] += count;
	scene_settle(scene, 0, at);
}

static void the_rate_follows_a_change_of_pace(void **state G_GNUC_UNUSED)
{
	g_autoptr(Scene) scene = scene_new(1, NULL, "each");
	scene->total = 7000;
	for (int second = 1; second <= 60; second++)
		complete(scene, 100, second * SECOND);
	assert_int_equal(scene->left_us, 10 * SECOND);
	for (int second = 61; second <= 90; second++)
		complete(scene, 10, second * SECOND);
	assert_int_equal(scene->left_us, 70 * SECOND);
}

static void slow_tasks_have_a_steady_rate(void **state G_GNUC_UNUSED)
{
	g_autoptr(Scene) scene = scene_new(1, NULL, "each");
	scene->total = 100;
	for (int second = 1; second < 6000; second++) {
		complete(scene, second % 100 == 0, second * SECOND);
		if (second > 1000)
			assert_in_range(scene->rate * 3600, 32, 36);
	}
}

static void the_rate_leaves_out_the_prolog_and_what_was_done_before(void **state G_GNUC_UNUSED)
{
	g_autoptr(Scene) scene = scene_new(1, NULL, "each");
	scene->total = 1000;
	scene->prelude_us = 100 * SECOND;
	scene->ended[TASK_SKIPPED] = 400;
	scene->ended[TASK_COMPLETED] = scene->inherited = 500;
	complete(scene, 0, 101 * SECOND);
	assert_int_equal(scene->left_us, -1);
	complete(scene, 20, 110 * SECOND);
	assert_int_equal(scene->left_us, 40 * SECOND);
	scene->is_open_ended = true;
	complete(scene, 0, 110 * SECOND);
	assert_int_equal(scene->left_us, -1);
}

static void shares_end_with_the_slowest_once_all_have_reported(void **state G_GNUC_UNUSED)
{
	g_autoptr(Scene) scene = scene_new(1, NULL, "run");
	scene->total = 3;
	scene->ended[TASK_COMPLETED] = 1;
	for (int done = 0; done <= 25; done += 25) {
		scene_clear(scene);
		scene_add_lane(scene, (Lane){ .thread = 1, .done = 50, .total = 100 });
		scene_add_lane(scene, (Lane){ .thread = 2, .done = done, .total = 100 });
		scene_settle(scene, 0, 10 * SECOND);
		assert_int_equal(scene->left_us, done ? 30 * SECOND : -1);
	}
	assert_int_equal(scene->fraction * 100, 58);
}

static void a_task_whose_output_waits_has_no_lane_and_counts_in_the_rate(void **state G_GNUC_UNUSED)
{
	g_autoptr(Scene) scene = scene_new(1, NULL, "http");
	scene_add_lane(scene, (Lane){ .thread = 2, .started_at = 3, .element = "latest" });
	scene_add_lane(scene, (Lane){ .thread = 2, .started_at = 2, .element = "held" });
	scene_add_lane(scene, (Lane){ .thread = 1, .started_at = 1, .element = "slow" });
	scene_settle(scene, 0, SECOND);
	assert_int_equal(scene->delivering, 1);
	assert_int_equal(scene->left_us, 2 * SECOND);
	assert_int_equal(scene->lanes->len, 2);
	assert_string_equal(g_array_index(scene->lanes, Lane, 1).element, "latest");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_rate_follows_a_change_of_pace),
		cmocka_unit_test(slow_tasks_have_a_steady_rate),
		cmocka_unit_test(the_rate_leaves_out_the_prolog_and_what_was_done_before),
		cmocka_unit_test(shares_end_with_the_slowest_once_all_have_reported),
		cmocka_unit_test(a_task_whose_output_waits_has_no_lane_and_counts_in_the_rate),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
