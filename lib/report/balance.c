/* Where the threads' time went, and what would have been quicker, as far as recorded durations can say. */
#include "report/look.h"
#include "report/replay.h"

enum {
	/* Times are stored in milliseconds, which say little about tasks that are shorter than this. */
	SHORTEST_TIMED_MS = 5,
	NOTABLE_PERCENT = 10,
	/* A replay that is so much shorter than the run does not explain it. */
	UNEXPLAINED_PERCENT = 25,
};

static bool saves(int64_t shorter_ms, int64_t longer_ms, int percent)
{
	return percent_of(longer_ms - shorter_ms, longer_ms) >= percent;
}

static int64_t capacity_ms(const Course *course)
{
	return MAX(course->span_ms * course->loads->len, course->busy_ms);
}

static void write_split(Page *page)
{
	const Course *course = page->course;
	int64_t whole_ms = capacity_ms(course);
	const struct {
		const char *class;
		const char *label;
		int64_t ms;
	} parts[] = {
		{ "init", "initiation", course->initiation_ms },
		{ "done", "execution", course->busy_ms - course->initiation_ms - course->lost_ms },
		{ "failed", "attempts that did not complete", course->lost_ms },
		{ "idle", "idle", whole_ms - course->busy_ms },
	};
	page_add(page, "<svg class=split aria-hidden=true>");
	int64_t before_ms = 0;
	for (size_t i = 0; i < G_N_ELEMENTS(parts); before_ms += parts[i++].ms)
		page_add(page, "<rect class=%s x=%.2f%% width=%.2f%% height=100%% />", parts[i].class,
			 percent_of(before_ms, whole_ms), percent_of(parts[i].ms, whole_ms));
	page_add(page, "</svg>\n<ul class=legend>");
	for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
		if (parts[i].ms == 0)
			continue;
		look_key(page, parts[i].class, NO_MARK, parts[i].label);
		page_add(page, " <b>%.0f%%</b> (%s)", percent_of(parts[i].ms, whole_ms),
			 figure_span(parts[i].ms).text);
	}
	page_add(page, "</ul>\n");
}

static const ThreadLoad *find_busiest(const Course *course)
{
	const ThreadLoad *busiest = &g_array_index(course->loads, ThreadLoad, 0);
	for (guint i = 1; i < course->loads->len; i++)
		if (g_array_index(course->loads, ThreadLoad, i).busy_ms > busiest->busy_ms)
			busiest = &g_array_index(course->loads, ThreadLoad, i);
	return busiest;
}

static void write_skew(Page *page)
{
	const Course *course = page->course;
	const ThreadLoad *busiest = find_busiest(course);
	page_add(page, "<p>Thread %d was the busiest, with %s against a mean of %s: a skew of <b>%.2f</b>.",
		 busiest->thread, figure_span(busiest->busy_ms).text,
		 figure_span(course->busy_ms / course->loads->len).text,
		 (double)busiest->busy_ms * course->loads->len / (double)course->busy_ms);
	int64_t idle_ms = capacity_ms(course) - course->busy_ms;
	if (page->timeline->run->finished && percent_of(idle_ms, capacity_ms(course)) >= NOTABLE_PERCENT)
		page_add(page, " Of the idle time, %.0f%% came at the end, as threads ran out of work.",
			 percent_of(course->tail_ms, idle_ms));
	page_add(page, "</p>\n");
}

static void advise_on_shares(Page *page)
{
	const Course *course = page->course;
	int64_t busiest_ms = find_busiest(course)->busy_ms;
	int64_t mean_ms = course->busy_ms / course->loads->len;
	if (!saves(mean_ms, busiest_ms, NOTABLE_PERCENT)) {
		page_add(page,
			 "<p class=advice>The shares were even: no allocation would have saved %d%%.</p>\n",
			 NOTABLE_PERCENT);
		return;
	}
	page_add(page,
		 "<p class=advice>Even shares would have taken <b>%s at best</b>, in place of %s. Only whole "
		 "shares were timed, so that is a bound: one heavy element may account for the difference. "
		 "<code>--allocate balanced</code> with a <code>--weight</code> evens shares out, and "
		 "<code>partrun each</code> times every element.</p>\n",
		 figure_span(mean_ms).text, figure_span(busiest_ms).text);
}

/* Every process of a pipe lives until the stream ends, so it is the rows that show the skew. */
static void advise_on_rows(Page *page)
{
	const json_t *dealt = json_object_get(page->response, "dealt");
	const json_t *fullest = NULL;
	int64_t rows = 0;
	for (size_t i = 0; i < json_array_size(dealt); i++) {
		const json_t *thread = json_array_get(dealt, i);
		rows += json_number_at(thread, "rows");
		if (json_number_at(thread, "rows") > json_number_at(fullest, "rows"))
			fullest = thread;
	}
	page_add(page, "<p class=note>A thread counts as busy while it waits for rows.</p>\n");
	if (!fullest)
		return;
	int64_t most = json_number_at(fullest, "rows");
	page_add(page,
		 "<p class=advice>Thread %" PRId64 " was dealt the most, %s of %s: a skew of <b>%.2f</b>.",
		 json_number_at(fullest, "thread"), figure_count(most).text, figure_counted(rows, "row").text,
		 (double)most * (double)json_array_size(dealt) / (double)rows);
	if (saves(rows, most * (int64_t)json_array_size(dealt), NOTABLE_PERCENT))
		page_add(page,
			 " Under <code>--by</code>, a column with more values would spread them better.");
	page_add(page, "</p>\n");
}

typedef struct {
	guint threads;
	bool longest_first;
	int64_t ms;
} Replay;

static Replay replay(const Course *course, guint threads, bool longest_first)
{
	return (Replay){ threads, longest_first,
			 replay_ms(longest_first ? course->longest : course->tasks, threads) };
}

static void write_replays(Page *page, const Replay *replays, size_t count)
{
	int64_t most_ms = 0;
	for (size_t i = 0; i < count; i++)
		most_ms = MAX(most_ms, replays[i].ms);
	page_add(page, "<table><tr><th>the same durations, replayed<th class=n>would take<th class=bar>\n");
	for (size_t i = 0; i < count; i++) {
		page_add(page, "<tr><td>%s, %s<td class=n>%s",
			 figure_counted(replays[i].threads, "thread").text,
			 replays[i].longest_first ? "longest first"
			 : i                      ? "in the same order"
						  : "as it ran",
			 figure_span(replays[i].ms).text);
		page_bar(page, i ? "done" : "other", 0, replays[i].ms, most_ms);
		page_add(page, "\n");
	}
	page_add(page,
		 "</table><p class=note>A replay assumes that a task takes as long whatever runs beside it. "
		 "That is not so once a processor, a disk or a server is the limit.</p>\n");
}

static void advise_on_order(Page *page, const Replay *as_run, const Replay *ordered)
{
	const Stint *longest = page->course->longest->pdata[0];
	/* A replay puts a task's attempts back to back, so it can be a little longer than the run was. */
	int64_t took_ms = MIN(as_run->ms, page->course->span_ms);
	page_add(page, "<p class=advice>");
	if (saves(ordered->ms, took_ms, NOTABLE_PERCENT))
		page_add(page,
			 "<code>--order longest-first</code> would have taken about <b>%s</b> in place of "
			 "%s. It "
			 "goes by a <code>--weight</code>, or by the past runs of a <code>--name</code>.",
			 figure_span(ordered->ms).text, figure_span(took_ms).text);
	else
		page_add(page, "Starting with the longest tasks would not have saved %d%%.", NOTABLE_PERCENT);
	if (!saves(task_total_ms(longest), ordered->ms, NOTABLE_PERCENT)) {
		page_add(page, " No number of threads gets below the %s of <b><bdi>",
			 figure_span(task_total_ms(longest)).text);
		page_element(page, longest->task, 80);
		page_add(page, "</bdi></b>.");
	}
	page_add(page, "</p>\n");
}

static void advise_on_elements(Page *page)
{
	const Course *course = page->course;
	guint threads = course->loads->len;
	Replay replays[4] = { replay(course, threads, false) };
	if (saves(replays[0].ms, course->span_ms, UNEXPLAINED_PERCENT)) {
		page_add(page,
			 "<p class=advice>Back to back, these tasks would have taken %s, not %s. The rest "
			 "went on "
			 "something that no order changes, such as slow input, a slow reader, a rate limit, "
			 "starting processes or the delay before a retry.</p>\n",
			 figure_span(replays[0].ms).text, figure_span(course->span_ms).text);
		return;
	}
	size_t count = 1;
	replays[count++] = replay(course, threads, true);
	if (threads < course->tasks->len)
		replays[count++] = replay(course, MIN(threads * 2, course->tasks->len), false);
	if (threads > 1)
		replays[count++] = replay(course, threads / 2, false);
	advise_on_order(page, &replays[0], &replays[1]);
	write_replays(page, replays, count);
}

/* NULL if the durations are those of all the work, done in one go. */
static const char *find_objection(const Page *page)
{
	const Course *course = page->course;
	const Run *run = page->timeline->run;
	const json_t *tasks = json_object_get(page->response, "tasks");
	if (!run->finished)
		return "the run is not over";
	if (run->attempt > 1)
		return "the run was resumed";
	if (json_number_at(tasks, "cancelled") || json_number_at(tasks, "unknown") ||
	    json_number_at(tasks, "skipped") > json_number_at(page->response, "done_earlier"))
		return "some tasks did not run to their end";
	if (percent_of(course->lost_ms, course->busy_ms) >= NOTABLE_PERCENT)
		return "so much time went on attempts that did not complete";
	if (course->busy_ms < (int64_t)course->stints->len * SHORTEST_TIMED_MS)
		return "the tasks were too short for a clock that counts milliseconds";
	return NULL;
}

static void advise(Page *page)
{
	const char *objection = find_objection(page);
	if (objection)
		page_add(page, "<p class=note>No other allocation is weighed, as %s.</p>\n", objection);
	else if (page_is_of(page, "run"))
		advise_on_shares(page);
	else
		advise_on_elements(page);
}

void balance_write(Page *page)
{
	const Course *course = page->course;
	if (course->tasks->len < 2 || course->busy_ms == 0)
		return;
	page_add(page, "<section id=balance><h2>Idle time and skew <small>%s for %s</small></h2>\n",
		 figure_counted(course->loads->len, "thread").text, figure_span(course->span_ms).text);
	write_split(page);
	if (page_is_of(page, "pipe"))
		advise_on_rows(page);
	else if (course->loads->len > 1)
		write_skew(page);
	/* A flow's tasks cannot be dealt freely: its critical path says what can be said. */
	if (!page_is_of(page, "flow") && !page_is_of(page, "pipe"))
		advise(page);
	page_add(page, "</section>\n");
}
