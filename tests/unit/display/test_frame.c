#include "display/frame.h"

#include "base/show.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define SECOND G_TIME_SPAN_SECOND

static Scene *busy_scene(void)
{
	Scene *scene = scene_new(7, "load", "each");
	scene->total = 100;
	scene->ended[TASK_COMPLETED] = 48;
	scene->ended[TASK_STALLED] = 2;
	scene_add_lane(scene, (Lane){ .thread = 10, .attempt = 2, .element = "North", .node = "n1" });
	scene_add_lane(
		scene,
		(Lane){ .thread = 2, .started_at = 97 * SECOND, .element = "東京", .done = 1, .total = 2 });
	scene_settle(scene, 0, 100 * SECOND);
	return scene;
}

static void assert_frame(const Scene *scene, int columns, int rows, const char *expected)
{
	g_autofree char *frame = frame_render(scene, (Canvas){ .columns = columns, .rows = rows });
	assert_string_equal(frame, expected);
}

static void a_frame_has_figures_counts_and_a_row_for_each_thread(void **state G_GNUC_UNUSED)
{
	g_autoptr(Scene) scene = busy_scene();
	assert_frame(scene, 70, 24,
		     "################----------------  50%  50/100  30/min  1m39s left\n"
		     "run 7 (load) after 1m40s: 2 stalled, 48 completed, 2 running\n"
		     "   2     3s  東京   #####-----  1/2\n"
		     "  10  1m40s  North  attempt 2  on n1\n");
}

static void a_small_window_keeps_the_figures_and_the_bad_news(void **state G_GNUC_UNUSED)
{
	g_autoptr(Scene) scene = busy_scene();
	assert_frame(scene, 24, 4, "50%  50/100  30/min ...\n2 stalled, 48 completed\n");
}

static void of_thousands_in_flight_the_slowest_are_shown(void **state G_GNUC_UNUSED)
{
	g_autoptr(Scene) scene = scene_new(1, NULL, "http");
	scene->is_open_ended = true;
	for (int thread = 1; thread <= 5000; thread++)
		scene_add_lane(scene, (Lane){ .thread = thread,
					      .started_at = thread % 2000 ? 9 * SECOND : 0,
					      .element = "x" });
	scene_settle(scene, 0, 9 * SECOND);
	assert_frame(scene, 80, 10,
		     "0 of 5000 so far\nrun 1 after 9s: 5000 running\n  2000     9s  x\n  4000     9s  x\n  "
		     "and 4998 more\n");
}

static char *random_text(GRand *random)
{
	static const char *const pieces[] = { "a",  " ",  "東",   "e\u0301",  "\033[2J",
					      "\n", "\t", "\xff", "\xc2\x9b", "😀" };
	GString *text = g_string_new(NULL);
	for (int left = g_rand_int_range(random, 0, 60); left > 0; left--)
		g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
	return g_string_free(text, false);
}

static int64_t random_amount(GRand *random)
{
	return INT64_MAX >> g_rand_int_range(random, 0, 64);
}

static void fill_at_random(Scene *scene, GRand *random)
{
	scene->total = random_amount(random) >> 24;
	scene->is_open_ended = g_rand_boolean(random);
	scene->ended[g_rand_int_range(random, TASK_COMPLETED, TASK_STATES)] = random_amount(random) >> 24;
	for (int thread = g_rand_int_range(random, 0, 12); thread > 0; thread--) {
		g_autofree char *text = random_text(random);
		scene_add_lane(scene, (Lane){ .thread = thread,
					      .done = random_amount(random),
					      .total = g_rand_boolean(random) ? random_amount(random) : 0,
					      .element = text,
					      .node = g_rand_boolean(random) ? text : NULL });
	}
	scene_settle(scene, 0, random_amount(random) >> 16);
}

static void any_scene_fits_any_window_and_steers_nothing(void **state G_GNUC_UNUSED)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (int round = 0; round < 1000; round++) {
		g_autofree char *name = random_text(random);
		g_autoptr(Scene) scene = scene_new(round, name, round % 2 ? "run" : "each");
		fill_at_random(scene, random);
		Canvas canvas = { g_rand_int_range(random, 1, 140), g_rand_int_range(random, 1, 30), false,
				  g_rand_boolean(random) };
		g_autofree char *frame = frame_render(scene, canvas);
		g_auto(GStrv) lines = g_strsplit(frame, "\n", -1);
		assert_in_range(g_strv_length(lines), 0, canvas.rows);
		for (char **line = lines; *line; line++) {
			g_autoptr(GString) shown = g_string_new(NULL);
			show_text(shown, *line, strlen(*line));
			assert_string_equal(*line, shown->str);
			assert_in_range(show_width(*line), 0, canvas.columns - 1);
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_frame_has_figures_counts_and_a_row_for_each_thread),
		cmocka_unit_test(a_small_window_keeps_the_figures_and_the_bad_news),
		cmocka_unit_test(of_thousands_in_flight_the_slowest_are_shown),
		cmocka_unit_test(any_scene_fits_any_window_and_steers_nothing),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
