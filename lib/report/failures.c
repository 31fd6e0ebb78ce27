/* What went wrong: the response's failures, and a count of those that it leaves out. */
#include "report/look.h"

enum {
	PHASE_LENGTH = 80,
	ELEMENT_LENGTH = 160,
	LINE_LENGTH = 400,
	FAILURES_UNFOLDED = 4,
};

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
		page_text(page, json_text_at(failure, "phase"), PHASE_LENGTH);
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
	int64_t unlisted = page_count_tasks(page, state);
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
