/* The top of the page: how the run ended, and what went wrong. */
#include "report/look.h"

enum {
	WORD_LENGTH = 80,
	ELEMENT_LENGTH = 160,
	LINE_LENGTH = 400,
	COMMAND_LENGTH = 8192,
	FAILURES_UNFOLDED = 4,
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

static int64_t count_in(const Page *page, TaskState state)
{
	int64_t count = json_number_at(json_object_get(page->response, "tasks"), task_state_name(state));
	return count - (state == TASK_SKIPPED ? json_number_at(page->response, "done_earlier") : 0);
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
		if (count_in(page, state))
			write_figure(page, task_state_name(state), look_of_state(state),
				     figure_count(count_in(page, state)));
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

void verdict_write(Page *page)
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

static void write_failure_heading(Page *page, const json_t *failure)
{
	int64_t task = json_number_at(failure, "task");
	TaskState state = task_state_from_name(json_text_at(failure, "state"));
	page_add(page, "<h3>");
	look_mark(page, look_of_state(state));
	page_add(page, "<bdi>");
	if (task)
		page_element(page, task, ELEMENT_LENGTH);
	page_add(page, "%s</bdi> <small>%s", task ? "" : "main", task_state_name(state));
	if (state == TASK_FAILED) {
		page_add(page, " in ");
		page_text(page, json_text_at(failure, "phase"), WORD_LENGTH);
	}
	if (task)
		page_add(page, " · thread %" PRId64 " · task %" PRId64 " · attempt %" PRId64,
			 json_number_at(failure, "thread"), task, json_number_at(failure, "attempt"));
	page_add(page, "</small></h3>");
}

static void write_failure(Page *page, const json_t *failure)
{
	page_add(page, "<article>");
	write_failure_heading(page, failure);
	page_add(page, "<p>");
	page_text(page, json_text_at(failure, "cause"), LINE_LENGTH);
	page_add(page, "</p>");
	const json_t *lines = json_object_get(failure, "stderr");
	for (size_t i = 0; i < json_array_size(lines); i++) {
		page_add(page, i ? "\n" : "<pre>");
		page_text(page, json_string_value(json_array_get(lines, i)), LINE_LENGTH);
	}
	page_add(page, "%s</article>\n", json_array_size(lines) ? "</pre>" : "");
}

static void write_unlisted(Page *page, const json_t *failures, TaskState state)
{
	const char *name = task_state_name(state);
	int64_t unlisted = count_in(page, state);
	for (size_t i = 0; i < json_array_size(failures); i++) {
		const json_t *failure = json_array_get(failures, i);
		unlisted -= json_number_at(failure, "task") &&
			    g_strcmp0(json_text_at(failure, "state"), name) == 0;
	}
	if (unlisted <= 0)
		return;
	page_add(page, "<p>");
	look_mark(page, look_of_state(state));
	page_add(page,
		 "Not listed here: %s %s. <small>See <code>partrun status %" PRId64
		 " --state-is %s</code></small></p>\n",
		 figure_count(unlisted).text, name, page->timeline->run->id, name);
}

void failures_write(Page *page)
{
	const json_t *failures = json_object_get(page->response, "failures");
	size_t count = json_array_size(failures);
	if (count == 0)
		return;
	page_add(page, "<section id=failures><h2>What went wrong</h2>\n");
	for (size_t i = 0; i < count; i++) {
		if (i == FAILURES_UNFOLDED)
			page_add(page, "<details><summary>%zu more</summary>\n", count - i);
		write_failure(page, json_array_get(failures, i));
	}
	if (count > FAILURES_UNFOLDED)
		page_add(page, "</details>\n");
	for (TaskState state = TASK_FAILED; state < TASK_STATES; state++)
		write_unlisted(page, failures, state);
	page_add(page, "</section>\n");
}
