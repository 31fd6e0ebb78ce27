/* The tasks that took longest, all of their attempts together. */
#include "report/look.h"

enum {
	TASKS_SHOWN = 10,
	ELEMENT_LENGTH = 160,
};

/* The least time within which that many per cent of the tasks ended. */
static Figure percentile(const GPtrArray *longest, int percent)
{
	int64_t ms = task_total_ms(longest->pdata[(guint64)longest->len * (100 - percent) / 100]);
	return figure_span(MAX(ms, 1));
}

void slowest_write_task(Page *page, const Stint *last)
{
	page_add(page, "<tr><td class=text>");
	if (last->state != TASK_COMPLETED)
		look_mark(page, look_of_stint(last));
	page_add(page, "<bdi>");
	page_element(page, last->task, ELEMENT_LENGTH);
	page_add(page, "</bdi>");
	if (last->state != TASK_COMPLETED)
		page_add(page, " <small>%s</small>", task_state_name(last->state));
	if (!last->is_first)
		page_add(page, " <small>· %td attempts</small>", last - task_first_stint(last) + 1);
	page_add(page, "<td class=n>%d<td class=n>%s", last->thread, figure_span(task_total_ms(last)).text);
}

void slowest_write(Page *page)
{
	const GPtrArray *longest = page->course->longest;
	if (longest->len < 2)
		return;
	const char *noun = page_is_of(page, "run") || page_is_of(page, "pipe") ? "share"
			   : page_is_of(page, "flow")                          ? "task"
									       : "element";
	page_add(page, "<section id=slowest><h2>Slowest %ss</h2>\n", noun);
	if (longest->len > TASKS_SHOWN)
		page_add(page, "<p>Of %s, half took at most %s, 90%% at most %s and 99%% at most %s.</p>\n",
			 figure_counted(longest->len, "task").text, percentile(longest, 50).text,
			 percentile(longest, 90).text, percentile(longest, 99).text);
	page_add(page, "<table><tr><th>%s<th class=n>thread<th class=n>took<th class=bar>\n", noun);
	for (guint i = 0; i < MIN(longest->len, TASKS_SHOWN); i++) {
		const Stint *last = longest->pdata[i];
		slowest_write_task(page, last);
		page_bar(page, look_name(look_of_state(last->state)), 0, task_total_ms(last),
			 task_total_ms(longest->pdata[0]));
		page_add(page, "\n");
	}
	page_add(page, "</table></section>\n");
}
