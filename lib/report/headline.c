/* The top of the page: how the run ended. */
#include "report/look.h"

enum {
	WORD_LENGTH = 80,
	LINE_LENGTH = 400,
	COMMAND_LENGTH = 8192,
};

static void write_title(Page *page, Look look)
{
	const Run *run = page->timeline->run;
	page_add(page, "<h1>");
	look_mark(page, look);
	page_add(page, "<bdi>");
	page_text(page, run->name, WORD_LENGTH);
	page_add(page, "</bdi>%s %" PRId64 ": <b>", run->name ? ", run" : "Run", run->id);
	page_text(page, json_text_at(page->response, "outcome"), WORD_LENGTH);
	page_add(page, "</b></h1>\n");
}

static void write_particulars(Page *page)
{
	const Run *run = page->timeline->run;
	page_add(page, "<p class=note><code>partrun ");
	page_text(page, run->verb, WORD_LENGTH);
	page_add(page, "</code> · %s %s", run->attempt ? "began" : "submitted",
		 figure_time(run->started).text);
	if (run->attempt > 1)
		page_add(page, " · resumed %s", figure_counted(run->attempt - 1, "time").text);
	if (run->once_key) {
		page_add(page, " · <code>--once ");
		page_text(page, run->once_key, WORD_LENGTH);
		page_add(page, "</code>");
	}
	if (json_is_integer(json_object_get(page->response, "exit_status")))
		page_add(page, " · exit status %" PRId64, json_number_at(page->response, "exit_status"));
	else
		page_add(page, " · as it stood at %s", figure_time(page->timeline->finished).text);
	page_add(page, "</p>\n");
}

static void write_figure(Page *page, const char *label, Look look, Figure figure)
{
	page_add(page, "<div><dt>%s</dt><dd>", label);
	if (look != NO_MARK)
		look_mark(page, look);
	page_add(page, "%s</dd></div>", figure.text);
}

static const char *label_length(const Page *page)
{
	const Run *run = page->timeline->run;
	if (!run->finished)
		return "so far";
	if (g_strcmp0(json_text_at(page->response, "outcome"), "interrupted") == 0)
		return "took at least";
	return run->attempt > 1 ? "first start to last end" : "took";
}

static void write_figures(Page *page)
{
	const Timeline *timeline = page->timeline;
	int64_t done_earlier = json_number_at(page->response, "done_earlier");
	page_add(page, "<dl>");
	write_figure(page, label_length(page), NO_MARK,
		     figure_span(MAX(timeline->finished - timeline->run->started, 0)));
	write_figure(page, "tasks", NO_MARK, figure_count(timeline->run->task_count));
	if (done_earlier)
		write_figure(page, "done earlier", LOOK_DONE, figure_count(done_earlier));
	for (TaskState state = 0; state < TASK_STATES; state++)
		if (page_count_tasks(page, state))
			write_figure(page, task_state_name(state), look_of_state(state),
				     figure_count(page_count_tasks(page, state)));
	if (page->course->retries)
		write_figure(page, "retries", LOOK_RETRIED, figure_count(page->course->retries));
	if (page->course->loads->len)
		write_figure(page, "threads used", NO_MARK, figure_count(page->course->loads->len));
	page_add(page, "</dl>\n");
}

/* A run can fail with no task at fault, as when its list command does. */
static void write_first_error(Page *page)
{
	const json_t *gravest = json_array_get(json_object_get(page->response, "messages"), 0);
	if (json_array_size(json_object_get(page->response, "failures")) > 0 ||
	    g_strcmp0(json_text_at(gravest, "severity"), "error") != 0)
		return;
	page_add(page, "<p>");
	page_text(page, json_text_at(gravest, "text"), LINE_LENGTH);
	page_add(page, "</p>\n");
}

void headline_write(Page *page)
{
	Look look = look_of_word(json_text_at(page->response, "outcome"));
	page_add(page, "<header class=%s>\n", look_name(look));
	write_title(page, look);
	write_particulars(page);
	write_first_error(page);
	write_figures(page);
	if (json_text_at(page->response, "resume")) {
		page_add(page, "<p class=note>To run what is unfinished:</p><pre class=command>");
		page_text(page, json_text_at(page->response, "resume"), COMMAND_LENGTH);
		page_add(page, "</pre>\n");
	}
	page_add(page, "</header>\n");
}
