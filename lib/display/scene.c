#include "display/scene.h"

#include <string.h>

enum {
	/* No terminal is wide enough for more. */
	TEXT_SIZE = 2048,
	/* The rate looks back over at least this long, and this many tasks for each lane and besides. */
	WINDOW_US = 20 * G_TIME_SPAN_SECOND,
	WINDOW_TASKS_PER_LANE = 4,
	WINDOW_TASKS = 20,
};

#define LONGEST_FORECAST_US (1000.0 * G_TIME_SPAN_DAY)

typedef struct {
	int64_t at;
	int64_t worked;
} Mark;

Scene *scene_new(int64_t run, const char *name, const char *verb)
{
	Scene *scene = g_new(Scene, 1);
	*scene = (Scene){
		.run = run,
		.name = name,
		.has_shares = g_str_equal(verb, "run") || g_str_equal(verb, "pipe"),
		.lanes = g_array_new(false, false, sizeof(Lane)),
		.texts = g_string_chunk_new(TEXT_SIZE),
		.marks = g_array_new(false, false, sizeof(Mark)),
	};
	return scene;
}

void scene_free(Scene *scene)
{
	if (!scene)
		return;
	g_array_unref(scene->lanes);
	g_string_chunk_free(scene->texts);
	g_array_unref(scene->marks);
	g_free(scene);
}

void scene_clear(Scene *scene)
{
	g_array_set_size(scene->lanes, 0);
	scene->delivering = 0;
	g_string_chunk_clear(scene->texts);
}

static const char *keep(Scene *scene, const char *text)
{
	return text ? g_string_chunk_insert_len(scene->texts, text, (gssize)strnlen(text, TEXT_SIZE)) : NULL;
}

void scene_add_lane(Scene *scene, Lane lane)
{
	lane.element = keep(scene, lane.element);
	lane.node = keep(scene, lane.node);
	g_array_append_val(scene->lanes, lane);
}

double lane_fraction(const Lane *lane)
{
	return lane->total > 0 ? CLAMP((double)lane->done / (double)lane->total, 0, 1) : 0;
}

static double per_second(int64_t amount, int64_t us)
{
	return amount > 0 && us > 0 ? (double)amount * G_TIME_SPAN_SECOND / (double)us : 0;
}

/* What was skipped, or done before a resume, took no time and would flatter the rate. */
static double task_rate(Scene *scene)
{
	GArray *marks = scene->marks;
	Mark now = { scene->now,
		     scene->over + scene->delivering - scene->ended[TASK_SKIPPED] - scene->inherited };
	if (now.worked > g_array_index(marks, Mark, marks->len - 1).worked)
		g_array_append_val(marks, now);
	int64_t enough = WINDOW_TASKS + (int64_t)scene->lanes->len * WINDOW_TASKS_PER_LANE;
	while (marks->len > 1 && now.at - g_array_index(marks, Mark, 1).at >= WINDOW_US &&
	       now.worked - g_array_index(marks, Mark, 1).worked >= enough)
		g_array_remove_index(marks, 0);
	const Mark *then = &g_array_index(marks, Mark, 0);
	return per_second(now.worked - then->worked,
			  now.at - MAX(then->at, scene->began_at + scene->prelude_us));
}

typedef struct {
	double tasks;     /* the lanes' fractions, summed */
	double rate;      /* of their own units */
	double latest_us; /* until the last of them ends */
	guint count;      /* of the lanes that have got anywhere */
} Reported;

static Reported sum_reports(const Scene *scene)
{
	Reported reported = { 0 };
	for (guint i = 0; i < scene->lanes->len; i++) {
		const Lane *lane = &g_array_index(scene->lanes, Lane, i);
		double fraction = lane_fraction(lane);
		int64_t age = scene->now - lane->started_at;
		if (fraction <= 0)
			continue;
		reported.tasks += fraction;
		reported.rate += per_second(lane->done, age);
		reported.latest_us = MAX(reported.latest_us, (double)age * (1 - fraction) / fraction);
		reported.count++;
	}
	return reported;
}

static double forecast_us(const Scene *scene, const Reported *reported)
{
	int64_t open = scene->total - scene->over - scene->delivering;
	if (scene->is_open_ended || scene->remark || open == 0)
		return -1;
	if (reported->count == open)
		return reported->latest_us;
	if (scene->has_shares || scene->rate <= 0)
		return -1;
	return ((double)open - reported->tasks) / scene->rate * G_TIME_SPAN_SECOND;
}

static int by_age(const void *one, const void *other)
{
	const Lane *a = one;
	const Lane *b = other;
	return a->started_at == b->started_at  ? a->thread - b->thread
	       : a->started_at < b->started_at ? -1
					       : 1;
}

static void keep_latest_lanes(Scene *scene)
{
	g_autoptr(GHashTable) threads = g_hash_table_new(NULL, NULL);
	Lane *lanes = (Lane *)scene->lanes->data;
	guint first = scene->lanes->len;
	for (guint i = scene->lanes->len; i-- > 0;)
		if (g_hash_table_add(threads, GINT_TO_POINTER(lanes[i].thread)))
			lanes[--first] = lanes[i];
	scene->delivering += first;
	g_array_remove_range(scene->lanes, 0, first);
}

void scene_settle(Scene *scene, int64_t began_at, int64_t now)
{
	if (began_at != scene->began_at || scene->marks->len == 0)
		g_array_append_vals(g_array_set_size(scene->marks, 0), &(Mark){ .at = began_at }, 1);
	scene->began_at = began_at;
	scene->now = now;
	g_array_sort(scene->lanes, by_age);
	keep_latest_lanes(scene);
	scene->over = 0;
	for (TaskState state = TASK_COMPLETED; state < TASK_STATES; state++)
		scene->over += scene->ended[state];
	scene->total =
		MAX(scene->total, scene->over + scene->lanes->len + scene->retrying + scene->delivering);

	Reported reported = sum_reports(scene);
	double done = (double)(scene->over + scene->delivering) + reported.tasks;
	scene->fraction = scene->total ? done / (double)scene->total : 0;
	scene->rate = scene->has_shares ? reported.rate : task_rate(scene);
	double left_us = forecast_us(scene, &reported);
	scene->left_us = left_us < LONGEST_FORECAST_US ? (int64_t)left_us : -1;
}
