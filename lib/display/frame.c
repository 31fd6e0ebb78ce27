#include "display/frame.h"

#include "base/show.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
	HEAD_ROWS = 2,
	LEAST_BAR = 8,
	MOST_BAR = 40,
	LANE_BAR = 10,
	LEAST_ELEMENT = 12,
	NAME_LENGTH = 40,
};

#define PLAIN NULL
#define BOLD "\033[1m"
#define FAINT "\033[2m"
#define RED "\033[31m"
#define GREEN "\033[32m"
#define YELLOW "\033[33m"
#define RESET "\033[m"

typedef struct {
	GString *out;
	Canvas canvas;
	size_t room; /* the columns left on this line */
} Pen;

static size_t line_width(const Pen *pen)
{
	return (size_t)MAX(pen->canvas.columns - 1, 0);
}

static void end_line(Pen *pen)
{
	g_string_append_c(pen->out, '\n');
	pen->room = line_width(pen);
}

/* Takes at most `width` columns, and marks a cut with dots. */
static void put_within(Pen *pen, const char *style, const char *shown, size_t width)
{
	width = MIN(width, pen->room);
	size_t wanted = show_width(shown);
	const char *dots = wanted <= width ? "" : pen->canvas.unicode ? "…" : "...";
	if (!*shown || width < show_width(dots))
		return;
	g_autofree char *kept = g_strndup(shown, show_fitting(shown, width - show_width(dots)));
	bool styled = style && pen->canvas.colour;
	g_string_append_printf(pen->out, "%s%s%s%s", styled ? style : "", kept, dots, styled ? RESET : "");
	pen->room -= show_width(kept) + show_width(dots);
}

static void put(Pen *pen, const char *style, const char *shown)
{
	bool is_cut = show_width(shown) > pen->room;
	put_within(pen, style, shown, pen->room);
	if (is_cut)
		pen->room = 0;
}

static void put_repeated(Pen *pen, const char *style, const char *character, size_t count)
{
	g_autoptr(GString) text = g_string_new(NULL);
	for (size_t i = 0; i < MIN(count, pen->room); i++)
		g_string_append(text, character);
	put_within(pen, style, text->str, count);
}

static void put_bar(Pen *pen, const char *style, double fraction, size_t width)
{
	size_t full = (size_t)(fraction * (double)width);
	put_repeated(pen, style, pen->canvas.unicode ? "█" : "#", full);
	put_repeated(pen, FAINT, pen->canvas.unicode ? "░" : "-", width - full);
}

/* Whole seconds, as anything finer would only flicker. */
static void append_time(GString *out, int64_t us)
{
	if (us < G_TIME_SPAN_MINUTE)
		g_string_append_printf(out, "%ds", (int)(MAX(us, 0) / G_TIME_SPAN_SECOND));
	else
		show_span(out, us);
}

static void append_rate(GString *out, double rate)
{
	const char *unit = rate >= 1 ? "s" : rate * 60 >= 1 ? "min" : "h";
	rate *= rate >= 1 ? 1 : rate * 60 >= 1 ? 60 : 3600;
	g_string_append_printf(out, "%.*f/%s", rate < 10, rate, unit);
}

static GString *describe_figures(const Scene *scene, const char *gap)
{
	GString *text = g_string_new(NULL);
	if (scene->is_open_ended && scene->has_shares)
		g_string_assign(text, "reading the input");
	else if (scene->is_open_ended)
		g_string_printf(text, "%" PRId64 " of %" PRId64 " so far", scene->over, scene->total);
	else
		g_string_printf(text, "%d%%%s%" PRId64 "/%" PRId64, (int)(scene->fraction * 100), gap,
				scene->over, scene->total);
	if (scene->rate > 0)
		append_rate(g_string_append(text, gap), scene->rate);
	if (scene->left_us >= 0) {
		append_time(g_string_append(text, gap), scene->left_us + G_TIME_SPAN_SECOND - 1);
		g_string_append(text, " left");
	}
	return text;
}

static bool is_bad(TaskState state)
{
	return state != TASK_COMPLETED && state != TASK_SKIPPED;
}

static bool has_failures(const Scene *scene)
{
	return scene->over > scene->ended[TASK_COMPLETED] + scene->ended[TASK_SKIPPED];
}

/* The bar's width follows from the widest figures that this run can have, so that it stays put. */
static void put_figures(Pen *pen, const Scene *scene)
{
	g_autoptr(GString) figures = describe_figures(scene, "  ");
	g_autofree char *widest = g_strdup_printf("  100%%  %" PRId64 "/%" PRId64 "  9.9/min  59m59s left",
						  scene->total, scene->total);
	size_t needed = MAX(strlen(widest), figures->len + 2);
	if (!scene->is_open_ended && pen->room >= needed + LEAST_BAR) {
		put_bar(pen, has_failures(scene) ? YELLOW : GREEN, scene->fraction,
			MIN(pen->room - needed, MOST_BAR));
		put(pen, PLAIN, "  ");
	}
	put(pen, BOLD, figures->str);
}

static void put_count(Pen *pen, const char *style, int64_t count, const char *what, const char **gap)
{
	if (count == 0)
		return;
	g_autofree char *text = g_strdup_printf("%" PRId64 " %s", count, what);
	put(pen, PLAIN, *gap);
	put(pen, style, text);
	*gap = ", ";
}

/* Bad news comes first, where a narrow window cannot cut it off. */
static void put_counts(Pen *pen, const Scene *scene, const char *gap)
{
	if (scene->remark) {
		g_autoptr(GString) remark = g_string_new(NULL);
		show_text(remark, scene->remark, strlen(scene->remark));
		put(pen, PLAIN, gap);
		put(pen, YELLOW, remark->str);
		gap = ", ";
	}
	for (TaskState state = TASK_COMPLETED; state < TASK_STATES; state++)
		if (is_bad(state))
			put_count(pen, RED, scene->ended[state], task_state_name(state), &gap);
	put_count(pen, YELLOW, scene->retrying, "to retry", &gap);
	put_count(pen, PLAIN, scene->ended[TASK_COMPLETED], "completed", &gap);
	put_count(pen, PLAIN, scene->ended[TASK_SKIPPED], "skipped", &gap);
	put_count(pen, PLAIN, scene->lanes->len, "running", &gap);
	put_count(pen, PLAIN, scene->delivering, "to print", &gap);
}

static Pen endless_pen(void)
{
	return (Pen){ .out = g_string_new(NULL), .room = SIZE_MAX };
}

static void put_title(Pen *pen, const Scene *scene)
{
	g_autoptr(GString) title = g_string_new(NULL);
	g_string_printf(title, "run %" PRId64, scene->run);
	if (scene->name) {
		show_text_briefly(g_string_append(title, " ("), scene->name, NAME_LENGTH);
		g_string_append_c(title, ')');
	}
	append_time(g_string_append(title, " after "), scene->now - scene->began_at);
	put(pen, PLAIN, title->str);
}

static void put_news(Pen *pen, const Scene *scene)
{
	Pen trial = endless_pen();
	put_title(&trial, scene);
	put_counts(&trial, scene, ": ");
	bool has_title = show_width(trial.out->str) <= pen->room;
	g_string_free(trial.out, true);
	if (has_title)
		put_title(pen, scene);
	put_counts(pen, scene, has_title ? ": " : "");
}

static GString *describe_element(const Lane *lane)
{
	GString *text = g_string_new(NULL);
	if (lane->element)
		show_text(text, lane->element, strlen(lane->element));
	return text;
}

static GString *describe_details(const Lane *lane)
{
	GString *text = g_string_new(NULL);
	if (lane->total > 0)
		g_string_append_printf(text, "  %" PRId64 "/%" PRId64, lane->done, lane->total);
	if (lane->phase)
		g_string_append_printf(text, "  %s", lane->phase);
	if (lane->attempt > 1)
		g_string_append_printf(text, "  attempt %d", lane->attempt);
	if (lane->node)
		show_text(g_string_append(text, "  on "), lane->node, strlen(lane->node));
	return text;
}

/* The widths of the lanes' columns. */
typedef struct {
	int thread;
	size_t element;
	size_t bar;
} Columns;

static GString *describe_thread(const Scene *scene, const Lane *lane, int digits)
{
	g_autoptr(GString) age = g_string_new(NULL);
	append_time(age, scene->now - lane->started_at);
	GString *text = g_string_new(NULL);
	g_string_printf(text, "%*d %6s  ", digits + 2, lane->thread, age->str);
	return text;
}

/* `lanes` are in the order of their threads. */
static Columns measure(const Scene *scene, const Lane *lanes, size_t count, size_t room)
{
	Columns columns = { .thread = g_snprintf(NULL, 0, "%d", lanes[count - 1].thread) };
	size_t beside = 0;
	for (size_t i = 0; i < count; i++) {
		g_autoptr(GString) thread = describe_thread(scene, &lanes[i], columns.thread);
		g_autoptr(GString) element = describe_element(&lanes[i]);
		g_autoptr(GString) details = describe_details(&lanes[i]);
		columns.element = MAX(columns.element, show_width(element->str));
		columns.bar = lanes[i].total > 0 ? LANE_BAR + 2 : columns.bar;
		beside = MAX(beside, thread->len + show_width(details->str));
	}
	size_t least = MIN(columns.element, LEAST_ELEMENT);
	if (beside + columns.bar + least > room)
		columns.bar = 0;
	columns.element = CLAMP(room - MIN(beside + columns.bar, room), least, columns.element);
	return columns;
}

static void put_lane(Pen *pen, const Scene *scene, const Lane *lane, Columns columns)
{
	g_autoptr(GString) thread = describe_thread(scene, lane, columns.thread);
	g_autoptr(GString) element = describe_element(lane);
	g_autoptr(GString) details = describe_details(lane);
	put(pen, FAINT, thread->str);
	size_t before = pen->room;
	put_within(pen, PLAIN, element->str, columns.element);
	if (details->len > 0)
		put_repeated(pen, PLAIN, " ", columns.element - (before - pen->room));
	if (lane->total > 0 && columns.bar) {
		put_repeated(pen, PLAIN, " ", columns.bar - LANE_BAR);
		put_bar(pen, GREEN, lane_fraction(lane), LANE_BAR);
	}
	put(pen, PLAIN, details->str);
	end_line(pen);
}

static int by_thread(const void *one, const void *other)
{
	return ((const Lane *)one)->thread - ((const Lane *)other)->thread;
}

/* Of more than there are rows for, those that have taken longest are the ones worth a look. */
static void put_lanes(Pen *pen, const Scene *scene, size_t rows)
{
	size_t all = scene->lanes->len;
	size_t count = all <= rows ? all : rows - 1;
	if (count == 0)
		return;
	g_autoptr(GArray) shown = g_array_new(false, false, sizeof(Lane));
	g_array_sort(g_array_append_vals(shown, scene->lanes->data, (guint)count), by_thread);
	const Lane *lanes = &g_array_index(shown, Lane, 0);
	Columns columns = measure(scene, lanes, count, pen->room);
	for (size_t i = 0; i < count; i++)
		put_lane(pen, scene, &lanes[i], columns);
	if (count < all) {
		g_autofree char *rest = g_strdup_printf("  and %zu more", all - count);
		put(pen, FAINT, rest);
		end_line(pen);
	}
}

char *frame_render(const Scene *scene, Canvas canvas)
{
	Pen pen = { .out = g_string_new(NULL), .canvas = canvas };
	pen.room = line_width(&pen);
	/* One row is the cursor's. */
	int rows = MIN(MAX(canvas.rows / 2, HEAD_ROWS), canvas.rows - 1);
	if (rows >= 1) {
		put_figures(&pen, scene);
		end_line(&pen);
	}
	if (rows >= HEAD_ROWS) {
		put_news(&pen, scene);
		end_line(&pen);
	}
	if (rows > HEAD_ROWS)
		put_lanes(&pen, scene, (size_t)(rows - HEAD_ROWS));
	return g_string_free(pen.out, false);
}

char *frame_summary(const Scene *scene)
{
	Pen pen = endless_pen();
	g_autoptr(GString) figures = describe_figures(scene, ", ");
	put_title(&pen, scene);
	put(&pen, PLAIN, ": ");
	put(&pen, PLAIN, figures->str);
	put_counts(&pen, scene, "; ");
	return g_string_free(pen.out, false);
}
