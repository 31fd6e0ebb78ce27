#include "report/course.h"

#include "report/order.h"

enum {
	SHORTEST_PAUSE_MS = 2000,
};

bool stint_is_lost(const Stint *stint)
{
	return stint->state > TASK_COMPLETED;
}

const Stint *task_first_stint(const Stint *last)
{
	while (!last->is_first)
		last--;
	return last;
}

int64_t task_total_ms(const Stint *last)
{
	int64_t total = 0;
	for (const Stint *stint = task_first_stint(last); stint <= last; stint++)
		total += stint->finished - stint->started;
	return total;
}

static int64_t by_start(const void *stint)
{
	return ((const Stint *)stint)->started;
}

static int64_t by_first_start(const void *last)
{
	return task_first_stint(last)->started;
}

static int64_t by_length(const void *last)
{
	return -task_total_ms(last);
}

static GPtrArray *list_stints(GArray *stints, bool only_last, int64_t (*key)(const void *stint))
{
	GPtrArray *list = g_ptr_array_sized_new(stints->len);
	for (guint i = 0; i < stints->len; i++)
		if (!only_last || g_array_index(stints, Stint, i).is_last)
			g_ptr_array_add(list, &g_array_index(stints, Stint, i));
	order_by(list, key);
	return list;
}

/* Every stretch without a task that might be a pause. Returns the time in which some task ran. */
static int64_t find_gaps(const GPtrArray *stints, const Timeline *timeline, int64_t origin, GArray *gaps)
{
	int64_t active_ms = 0;
	int64_t reached = origin;
	for (guint i = 0; i <= stints->len; i++) {
		const Stint *stint = i < stints->len ? stints->pdata[i] : NULL;
		Pause gap = { .until = stint ? stint->started : timeline->finished };
		gap.length_ms = gap.until - reached;
		gap.is_resume = reached < timeline->resumed && timeline->resumed <= gap.until;
		if (gap.is_resume || gap.length_ms >= SHORTEST_PAUSE_MS)
			g_array_append_val(gaps, gap);
		if (stint && stint->finished > reached) {
			active_ms += stint->finished - MAX(reached, stint->started);
			reached = stint->finished;
		}
	}
	return active_ms;
}

static int64_t by_claim(const void *gap)
{
	return ((const Pause *)gap)->is_resume ? INT64_MIN : -((const Pause *)gap)->length_ms;
}

static int64_t by_end(const void *gap)
{
	return ((const Pause *)gap)->until;
}

/* A pause is the wait for the resume, or a gap that would take more room than all the work. */
static void find_pauses(Course *course, const Timeline *timeline, int64_t origin)
{
	g_autoptr(GArray) gaps = g_array_new(false, false, sizeof(Pause));
	int64_t active_ms = find_gaps(course->stints, timeline, origin, gaps);
	g_autoptr(GPtrArray) chosen = g_ptr_array_new();
	for (guint i = 0; i < gaps->len; i++) {
		Pause *gap = &g_array_index(gaps, Pause, i);
		if (gap->is_resume || gap->length_ms > active_ms)
			g_ptr_array_add(chosen, gap);
	}
	order_by(chosen, by_claim);
	g_ptr_array_set_size(chosen, (int)MIN(chosen->len, MOST_PAUSES));
	order_by(chosen, by_end);
	for (guint i = 0; i < chosen->len; i++) {
		Pause *pause = chosen->pdata[i];
		origin += pause->length_ms;
		pause->at_ms = pause->until - origin;
		g_array_append_val(course->pauses, *pause);
	}
}

static int64_t clock_zero(const Course *course, int64_t origin, int64_t time)
{
	for (guint i = 0; i < course->pauses->len; i++)
		if (g_array_index(course->pauses, Pause, i).until <= time)
			origin += g_array_index(course->pauses, Pause, i).length_ms;
	return origin;
}

static void set_clock(Course *course, const Timeline *timeline)
{
	int64_t origin = timeline->run->started;
	if (course->stints->len > 0)
		origin = MIN(origin, by_start(course->stints->pdata[0]));
	find_pauses(course, timeline, origin);
	course->length_ms = MAX(timeline->finished - clock_zero(course, origin, timeline->finished), 1);
	for (guint i = 0; i < course->stints->len; i++) {
		Stint *stint = course->stints->pdata[i];
		int64_t zero = clock_zero(course, origin, stint->started);
		stint->started -= zero;
		stint->ready -= zero;
		stint->finished -= zero;
		course->length_ms = MAX(course->length_ms, stint->finished);
		course->span_ms = MAX(course->span_ms, stint->finished - by_start(course->stints->pdata[0]));
	}
}

static int by_thread(const void *a, const void *b)
{
	int first = ((const ThreadLoad *)a)->thread;
	int second = ((const ThreadLoad *)b)->thread;
	return (first > second) - (first < second);
}

guint course_place(const Course *course, int thread)
{
	const ThreadLoad *loads = &g_array_index(course->loads, ThreadLoad, 0);
	const ThreadLoad *load = bsearch(&(ThreadLoad){ .thread = thread }, loads, course->loads->len,
					 sizeof *loads, by_thread);
	return (guint)(load - loads);
}

static void list_threads(Course *course, const GArray *stints)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	for (guint i = 0; i < stints->len; i++) {
		ThreadLoad load = { .thread = g_array_index(stints, Stint, i).thread };
		if (g_hash_table_add(seen, GINT_TO_POINTER(load.thread)))
			g_array_append_val(course->loads, load);
	}
	g_array_sort(course->loads, by_thread);
}

static void add_up(Course *course, const GArray *stints)
{
	int64_t end_ms = 0;
	for (guint i = 0; i < stints->len; i++) {
		const Stint *stint = &g_array_index(stints, Stint, i);
		ThreadLoad *load =
			&g_array_index(course->loads, ThreadLoad, course_place(course, stint->thread));
		int64_t length_ms = stint->finished - stint->started;
		load->stints++;
		load->busy_ms += length_ms;
		load->finished_ms = MAX(load->finished_ms, stint->finished);
		end_ms = MAX(end_ms, stint->finished);
		course->busy_ms += length_ms;
		course->retries += !stint->is_first;
		if (stint_is_lost(stint))
			course->lost_ms += length_ms;
		else
			course->initiation_ms += stint->ready - stint->started;
	}
	for (guint i = 0; i < course->loads->len; i++)
		course->tail_ms += end_ms - g_array_index(course->loads, ThreadLoad, i).finished_ms;
}

Course *course_new(Timeline *timeline)
{
	Course *course = g_new(Course, 1);
	*course = (Course){
		.stints = list_stints(timeline->stints, false, by_start),
		.tasks = list_stints(timeline->stints, true, by_first_start),
		.longest = list_stints(timeline->stints, true, by_length),
		.loads = g_array_new(false, false, sizeof(ThreadLoad)),
		.pauses = g_array_new(false, false, sizeof(Pause)),
	};
	set_clock(course, timeline);
	list_threads(course, timeline->stints);
	add_up(course, timeline->stints);
	return course;
}

void course_free(Course *course)
{
	g_ptr_array_unref(course->stints);
	g_ptr_array_unref(course->tasks);
	g_ptr_array_unref(course->longest);
	g_array_unref(course->loads);
	g_array_unref(course->pauses);
	g_free(course);
}
