/* The run beside the earlier ones of its name. */
#include "report/look.h"
#include "report/order.h"

enum {
	WORD_LENGTH = 32,
	SUMMARY_LENGTH = 200,
	RUNS_UNFOLDED = 10,
};

static int64_t by_length(const void *past)
{
	return ((const PastRun *)past)->length_ms;
}

static bool is_this_run(const Page *page, const PastRun *past)
{
	return past->id == page->timeline->run->id;
}

/* Only like is compared with like: a run that failed, paused or skipped work says nothing of speed. */
static void write_comparison(Page *page)
{
	const GArray *runs = page->timeline->past;
	const PastRun *latest = &g_array_index(runs, PastRun, runs->len - 1);
	g_autoptr(GPtrArray) whole = g_ptr_array_new();
	for (guint i = 0; i < runs->len; i++) {
		PastRun *past = &g_array_index(runs, PastRun, i);
		if (past->is_whole && !is_this_run(page, past))
			g_ptr_array_add(whole, past);
	}
	if (whole->len == 0)
		return;
	order_by(whole, by_length);
	int64_t median_ms =
		(by_length(whole->pdata[(whole->len - 1) / 2]) + by_length(whole->pdata[whole->len / 2])) / 2;
	page_add(page, "<p>The median of %s that did all the work in one go is %s.",
		 figure_counted(whole->len, "earlier run").text, figure_span(median_ms).text);
	if (is_this_run(page, latest) && latest->is_whole && median_ms > 0)
		page_add(page, " This one took %s, <b>%.2f times</b> that.",
			 figure_span(latest->length_ms).text, (double)latest->length_ms / (double)median_ms);
	page_add(page, "</p>\n");
}

/* A resumed run's length includes its pause, and would flatten all the others. */
static int64_t scale_ms(const GArray *runs)
{
	int64_t whole_ms = 0;
	int64_t any_ms = 0;
	for (guint i = 0; i < runs->len; i++) {
		const PastRun *past = &g_array_index(runs, PastRun, i);
		whole_ms = MAX(whole_ms, past->is_whole ? past->length_ms : 0);
		any_ms = MAX(any_ms, past->length_ms);
	}
	return whole_ms ? MIN(any_ms, 2 * whole_ms) : any_ms;
}

static const char *class_of(const Page *page, const PastRun *past)
{
	Look look = look_of_word(past->outcome);
	return look > LOOK_WARNING || is_this_run(page, past) ? look_name(look) : "init";
}

static void write_column(Page *page, const PastRun *past, double x, int64_t top_ms)
{
	double height = MAX(percent_of(past->length_ms, top_ms) * 0.75, 1);
	double width = 100.0 / PAST_RUNS;
	Look look = look_of_word(past->outcome);
	page_add(page, "<g><title>run %" PRId64 ", %s: %s</title>", past->id, figure_time(past->started).text,
		 figure_span(past->length_ms).text);
	page_add(page, "<rect class=%s x=%.2f%% y=%.1f%% width=%.2f%% height=%.1f%% />", class_of(page, past),
		 x, 85 - height, width * 0.8, height);
	if (look != LOOK_DONE)
		page_add(page, "<use href=#%s x=%.2f%% y=93%% />", look_name(look), x + width * 0.4);
	if (past->length_ms > top_ms)
		page_add(page, "<text x=%.2f%% y=8%% text-anchor=middle>↑</text>", x + width * 0.4);
	page_add(page, "</g>\n");
}

static void write_chart(Page *page)
{
	const GArray *runs = page->timeline->past;
	int64_t top_ms = scale_ms(runs);
	page_add(page,
		 "<p class=note>Oldest first. The upper line is at %s.</p><svg class=chart>"
		 "<line class=grid x2=100%% y1=10%% y2=10%% /><line class=grid x2=100%% y1=85%% y2=85%% />\n",
		 figure_span(top_ms).text);
	for (guint i = 0; i < runs->len; i++)
		write_column(page, &g_array_index(runs, PastRun, i), percent_of(i, PAST_RUNS), top_ms);
	page_add(page, "</svg>\n");
}

static void write_row(Page *page, const PastRun *past)
{
	page_add(page, "<tr><td class=n>%" PRId64 "<td class='word wide'>%s<td class=word>", past->id,
		 figure_time(past->started).text);
	look_mark(page, look_of_word(past->outcome));
	page_text(page, past->outcome, WORD_LENGTH);
	page_add(page, "<td class=n>%s<td class=text>", figure_span(past->length_ms).text);
	page_text(page, past->summary, SUMMARY_LENGTH);
	page_add(page, "\n");
}

void trend_write(Page *page)
{
	const GArray *runs = page->timeline->past;
	if (runs->len == 0 || is_this_run(page, &g_array_index(runs, PastRun, 0)))
		return;
	page_add(page, "<section id=trend><h2>Runs of this name</h2>\n");
	write_comparison(page);
	write_chart(page);
	page_add(page,
		 "<details%s><summary>%s</summary><table>"
		 "<tr><th class=n>run<th class=wide>began<th>outcome<th class=n>took<th>tasks\n",
		 runs->len <= RUNS_UNFOLDED ? " open" : "", figure_counted(runs->len, "run").text);
	for (guint i = runs->len; i-- > 0;)
		write_row(page, &g_array_index(runs, PastRun, i));
	page_add(page, "</table></details></section>\n");
}
