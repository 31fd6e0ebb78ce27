/* The timeline. Whatever the run's size it has a bounded number of lanes, bars and marks. A stint that gets
 * no bar adds to its lane's outline, and one that was lost always has a mark, its own or a graver one's. */
#include "base/duration.h"
#include "report/look.h"

enum {
	MOST_LANES = 100,
	SHARED_LANES = 40, /* when there are more threads than that */
	ROOMY_LANES = 24,
	MOST_BARS = 1000,
	MOST_MARKS = 2000,
	MARK_CELLS = 80,
	COLUMNS = 240,
	LEVELS = 20,
	MOST_TICKS = 8,
	WIDE_CHARACTERS = 130, /* across a lane */
	NARROW_CHARACTERS = 34,
	MARGIN_CHARACTERS = 2,
	LABEL_LENGTH = 32,
	ELEMENT_LENGTH = 60,
};

typedef struct {
	const Stint *gravest;
	int64_t count;
} Mark;

typedef struct {
	const ThreadLoad *loads;
	guint threads;
	GPtrArray *bars;
	/* In milliseconds times COLUMNS, so that a column is as wide as the run is long. */
	int64_t busy[COLUMNS];
	int64_t initiating[COLUMNS];
	bool has_outline;
	Mark marks[MARK_CELLS];
} Lane;

typedef struct {
	Page *page;
	int64_t length_ms;
	int64_t shortest_bar_ms;
	guint threads_a_lane;
	guint cells;
	guint count;
	Lane *lanes;
	GHashTable *critical; /* a set of tasks */
	bool has_look[LOOKS];
	bool has_initiation;
	bool has_outline;
} Chart;

static int64_t shortest_bar_ms(const Chart *chart)
{
	const GPtrArray *stints = chart->page->course->stints;
	if (chart->threads_a_lane > 1)
		return INT64_MAX;
	if (stints->len <= MOST_BARS)
		return 0;
	for (int64_t ms = chart->length_ms / 50 + 1;; ms *= 2) {
		guint bars = 0;
		for (guint i = 0; i < stints->len; i++) {
			const Stint *stint = stints->pdata[i];
			bars += stint->finished - stint->started >= ms;
		}
		if (bars <= MOST_BARS)
			return ms;
	}
}

/* An instant leaves a trace too, as a task can be shorter than the clock's millisecond. */
static void spread(int64_t columns[COLUMNS], int64_t from_ms, int64_t to_ms, int64_t length_ms)
{
	int64_t from = from_ms * COLUMNS;
	int64_t to = to_ms * COLUMNS;
	int64_t column = MIN(from / length_ms, COLUMNS - 1);
	columns[column] = MAX(columns[column], 1);
	for (; column * length_ms < to; column++)
		columns[column] += MIN(to, (column + 1) * length_ms) - MAX(from, column * length_ms);
}

static void place_stint(Chart *chart, const Stint *stint)
{
	Lane *lane = &chart->lanes[course_place(chart->page->course, stint->thread) / chart->threads_a_lane];
	bool has_bar = stint->finished - stint->started >= chart->shortest_bar_ms;
	if (has_bar) {
		g_ptr_array_add(lane->bars, (Stint *)stint);
		chart->has_look[look_of_stint(stint)] = true;
	} else {
		lane->has_outline = chart->has_outline = true;
		spread(lane->busy, stint->started, stint->finished, chart->length_ms);
		if (stint->ready > stint->started)
			spread(lane->initiating, stint->started, stint->ready, chart->length_ms);
	}
	chart->has_initiation |= stint->ready > stint->started;
	if (!stint_is_lost(stint))
		return;
	Mark *mark = &lane->marks[MIN(stint->finished * chart->cells / chart->length_ms, chart->cells - 1)];
	if (!mark->count++ || look_of_stint(stint) > look_of_stint(mark->gravest))
		mark->gravest = stint;
	chart->has_look[look_of_stint(stint)] = true;
}

static Chart chart_of(Page *page)
{
	const Course *course = page->course;
	guint threads = course->loads->len;
	Chart chart = { .page = page, .length_ms = course->length_ms };
	chart.threads_a_lane = threads <= MOST_LANES ? 1 : (threads + SHARED_LANES - 1) / SHARED_LANES;
	chart.count = (threads + chart.threads_a_lane - 1) / chart.threads_a_lane;
	chart.cells = MIN(MOST_MARKS / chart.count, MARK_CELLS);
	chart.shortest_bar_ms = shortest_bar_ms(&chart);
	chart.lanes = g_new0(Lane, chart.count);
	for (guint i = 0, first = 0; i < chart.count; i++, first += chart.threads_a_lane) {
		chart.lanes[i].loads = &g_array_index(course->loads, ThreadLoad, first);
		chart.lanes[i].threads = MIN(chart.threads_a_lane, threads - first);
		chart.lanes[i].bars = g_ptr_array_new();
	}
	chart.critical = g_hash_table_new(NULL, NULL);
	for (guint i = 0; i < page->chain->len; i++)
		g_hash_table_add(chart.critical,
				 GUINT_TO_POINTER(((const Stint *)page->chain->pdata[i])->task));
	for (guint i = 0; i < course->stints->len; i++)
		place_stint(&chart, course->stints->pdata[i]);
	return chart;
}

static void chart_clear(Chart *chart)
{
	for (guint i = 0; i < chart->count; i++)
		g_ptr_array_unref(chart->lanes[i].bars);
	g_free(chart->lanes);
	g_hash_table_unref(chart->critical);
}

static void describe_stint(Page *page, const Stint *stint)
{
	page_element(page, stint->task, ELEMENT_LENGTH);
	page_add(page, "\n%s, %s", task_state_name(stint->state),
		 figure_span(stint->finished - stint->started).text);
	if (stint->ready > stint->started)
		page_add(page, " (initiation %s)", figure_span(stint->ready - stint->started).text);
	page_add(page, "\nthread %d, task %" PRIu32 ", attempt %d", stint->thread, stint->task,
		 stint->attempt);
}

/* A name that is cut off could pass for another, so it goes in only where a window has room for it. */
static void write_label(Page *page, const Stint *stint, double x, double width)
{
	size_t room = (size_t)CLAMP(width * WIDE_CHARACTERS / 100 - MARGIN_CHARACTERS, 0, LABEL_LENGTH);
	g_autofree char *element = room > 0 ? timeline_element(page->timeline, stint->task) : NULL;
	size_t length = element ? strlen(element) : 0;
	if (length == 0 || (length > room && room < PAGE_SHORTEST_TEXT))
		return;
	bool fits_narrow = (double)(MIN(length, room) + MARGIN_CHARACTERS) < width * NARROW_CHARACTERS / 100;
	page_add(page, "<text class='%s%s' x=%.1f%% dx=7 y=50%% dy=4>", look_name(look_of_stint(stint)),
		 fits_narrow ? "" : " wide", x);
	page_text(page, element, MAX(room, PAGE_SHORTEST_TEXT));
	page_add(page, "</text>");
}

/* A stint that was lost before it was ready is drawn as lost, not as initiation. */
static void write_bar(const Chart *chart, const Stint *stint)
{
	Page *page = chart->page;
	int64_t length_ms = stint->finished - stint->started;
	double width = MAX(percent_of(length_ms, chart->length_ms), 0.15);
	bool shows_initiation = stint->ready < stint->finished || !stint_is_lost(stint);
	double initiation = shows_initiation ? percent_of(stint->ready - stint->started, length_ms) : 0;
	page_add(page, "<svg class=stint x=%.2f%% y=12%% width=%.2f%% height=76%%><title>",
		 percent_of(stint->started, chart->length_ms), width);
	describe_stint(page, stint);
	page_add(page, "</title><rect class=%s width=100%% height=100%% />", look_name(look_of_stint(stint)));
	if (initiation > 0)
		page_add(page, "<rect class=init width=%.1f%% height=100%% />", initiation);
	if (chart->count <= ROOMY_LANES)
		write_label(page, stint, initiation, width * (100 - initiation) / 100);
	if (g_hash_table_contains(chart->critical, GUINT_TO_POINTER(stint->task)))
		page_add(page, "<rect class=critical width=100%% height=100%% />");
	page_add(page, "%s</svg>\n", width >= 0.5 ? "<line class=edge y2=100% />" : "");
}

static void write_area(const Chart *chart, const Lane *lane, bool with_initiation)
{
	double full = (double)chart->length_ms * lane->threads;
	page_add(chart->page, "<path class=%s d='M0 %d", with_initiation ? "init" : "done", LEVELS);
	for (int column = 0, before = 0; column < COLUMNS; column++) {
		int64_t time = lane->busy[column] - (with_initiation ? 0 : lane->initiating[column]);
		int level = time > 0 ? CLAMP((int)((double)time * LEVELS / full + 0.5), 1, LEVELS) : 0;
		if (level != before)
			page_add(chart->page, "H%dV%d", column, LEVELS - level);
		before = level;
	}
	page_add(chart->page, "H%dV%dz'/>", COLUMNS, LEVELS);
}

static void write_outline(const Chart *chart, const Lane *lane)
{
	page_add(chart->page,
		 "<svg class=outline y=12%% height=76%% viewBox='0 0 %d %d' preserveAspectRatio=none>",
		 COLUMNS, LEVELS);
	if (chart->has_initiation)
		write_area(chart, lane, true);
	write_area(chart, lane, false);
	page_add(chart->page, "</svg>\n");
}

static void write_mark(const Chart *chart, const Mark *mark)
{
	page_add(chart->page, "<use href=#%s x=%.2f%% y=50%%><title>",
		 look_name(look_of_stint(mark->gravest)),
		 percent_of(mark->gravest->finished, chart->length_ms));
	if (mark->count > 1)
		page_add(chart->page, "%s attempts, among them:\n", figure_count(mark->count).text);
	describe_stint(chart->page, mark->gravest);
	page_add(chart->page, "</title></use>\n");
}

/* The gravest are drawn last, and so lie on top where marks overlap. */
static void write_marks(const Chart *chart, const Lane *lane)
{
	for (Look look = LOOK_RETRIED; look < LOOKS; look++)
		for (guint i = 0; i < chart->cells; i++)
			if (lane->marks[i].count && look_of_stint(lane->marks[i].gravest) == look)
				write_mark(chart, &lane->marks[i]);
}

static void write_lane(const Chart *chart, const Lane *lane)
{
	Page *page = chart->page;
	page_add(page, "<tr><th class=n>%d", lane->loads[0].thread);
	if (lane->threads > 1)
		page_add(page, "–%d", lane->loads[lane->threads - 1].thread);
	page_add(page, "<td><svg><use href=#grid />\n");
	if (lane->has_outline)
		write_outline(chart, lane);
	for (guint i = 0; i < lane->bars->len; i++)
		write_bar(chart, lane->bars->pdata[i]);
	if (page->course->pauses->len > 0)
		page_add(page, "<use href=#pauses />");
	write_marks(chart, lane);

	ThreadLoad sum = { 0 };
	for (guint i = 0; i < lane->threads; i++) {
		sum.stints += lane->loads[i].stints;
		sum.busy_ms += lane->loads[i].busy_ms;
	}
	page_add(page, "</svg><td class='n wide'>%s<td class=n>%.0f%%\n", figure_count(sum.stints).text,
		 percent_of(sum.busy_ms, page->course->span_ms * lane->threads));
}

static int64_t tick_step_ms(int64_t length_ms)
{
	static const int64_t steps[] = { 1,       2,       5,        10,       20,       50,      100,
					 200,     500,     1000,     2000,     5000,     10000,   15000,
					 30000,   60000,   120000,   300000,   600000,   900000,  1800000,
					 3600000, 7200000, 10800000, 21600000, 43200000, 86400000 };
	int64_t step = steps[0];
	for (size_t i = 1; step * MOST_TICKS < length_ms; i++)
		step = i < G_N_ELEMENTS(steps) ? steps[i] : step * 2;
	return step;
}

static void write_line(const Chart *chart, const char *class, int64_t at_ms)
{
	double x = percent_of(at_ms, chart->length_ms);
	page_add(chart->page, "<line class=%s x1=%.2f%% x2=%.2f%% y2=100%% />", class, x, x);
}

static void write_axis(const Chart *chart)
{
	Page *page = chart->page;
	const GArray *pauses = page->course->pauses;
	int64_t step = tick_step_ms(chart->length_ms);
	page_add(page, "<thead><tr><th class=n>thread<td><svg><defs><g id=grid>");
	for (int64_t at = 0; at <= chart->length_ms; at += step)
		write_line(chart, "grid", at);
	page_add(page, "</g><g id=pauses>");
	for (guint i = 0; i < pauses->len; i++)
		write_line(chart, "pause", g_array_index(pauses, Pause, i).at_ms);
	page_add(page, "</g></defs>");
	for (int64_t at = 0; percent_of(at, chart->length_ms) < 96; at += step) {
		g_autofree char *label = at > 1000 && step < 1000 ? g_strdup_printf("%gs", (double)at / 1000)
								  : duration_format(at);
		page_add(page, "<text%s x=%.2f%% y=18 text-anchor=%s>%s</text>",
			 at / step % 2 ? " class=wide" : "", percent_of(at, chart->length_ms),
			 at ? "middle" : "start", at ? label : "0");
	}
	page_add(page, "</svg><th class='n wide'>attempts<th class=n>busy</thead>\n");
}

static void write_legend(const Chart *chart)
{
	static const char *const labels[LOOKS] = {
		[LOOK_LIVE] = "under way",
		[LOOK_RETRIED] = "tried again",
		[LOOK_RETRIED_TIMEOUT] = "timed out, tried again",
		[LOOK_STOPPED] = "cancelled",
		[LOOK_UNKNOWN] = "unknown",
		[LOOK_TIMEOUT] = "timed out",
		[LOOK_FAILED] = "failed",
	};
	Page *page = chart->page;
	page_add(page, "<ul class=legend>");
	if (chart->has_initiation)
		look_key(page, "init", NO_MARK, "initiation");
	look_key(page, "done", NO_MARK, "execution");
	for (Look look = 0; look < LOOKS; look++)
		if (labels[look] && chart->has_look[look])
			look_key(page, look_name(look), look == LOOK_LIVE ? NO_MARK : look, labels[look]);
	if (page->chain->len > 0)
		look_key(page, "critical", NO_MARK, "on the critical path");
	page_add(page, "</ul>\n");
}

static void write_notes(const Chart *chart)
{
	Page *page = chart->page;
	if (chart->threads_a_lane > 1)
		page_add(page, "<p class=note>Each lane holds up to %u threads.</p>\n",
			 chart->threads_a_lane);
	if (chart->has_outline)
		page_add(page,
			 "<p class=note>There are too many attempts to draw each, so a lane's height shows "
			 "how "
			 "busy it was. Every failure has a mark, which it shares with those close by.</p>\n");
	for (guint i = 0; i < page->course->pauses->len; i++) {
		const Pause *pause = &g_array_index(page->course->pauses, Pause, i);
		page_add(page,
			 "<p class=note>The dashed line at %s stands for %s in which no task ran, until "
			 "%s%s.</p>\n",
			 figure_span(pause->at_ms).text, figure_span(pause->length_ms).text,
			 figure_time(pause->until).text, pause->is_resume ? ", after a resume" : "");
	}
}

static const char *explain_absence(const Page *page)
{
	const Run *run = page->timeline->run;
	if (!run->finished)
		return run->attempt ? "No task has started yet." : "The job is waiting for its turn.";
	if (run->task_count == 0)
		return "The run had no tasks.";
	return json_number_at(page->response, "done_earlier") == run->task_count
		       ? "Nothing ran: every task was done earlier, under the same key."
		       : "No task was seen to start.";
}

void lanes_write(Page *page)
{
	page_add(page, "<section id=timeline><h2>Timeline</h2>\n");
	if (page->course->loads->len == 0) {
		page_add(page, "<p>%s</p></section>\n", explain_absence(page));
		return;
	}
	Chart chart = chart_of(page);
	write_legend(&chart);
	page_add(page, "<table class='lanes%s'>", chart.count > ROOMY_LANES ? " many" : "");
	write_axis(&chart);
	for (guint i = 0; i < chart.count; i++)
		write_lane(&chart, &chart.lanes[i]);
	page_add(page, "</table>\n");
	write_notes(&chart);
	page_add(page, "</section>\n");
	chart_clear(&chart);
}
