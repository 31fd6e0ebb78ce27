#include "output/capture.h"

#include "base/show.h"
#include "output/jsonl.h"
#include "source/manifest.h"

#include <string.h>

enum {
	LABEL_LENGTH = 80,
};

void capture_init(Capture *capture, Output *output, Journal *journal, Task *task, const char *step)
{
	*capture = (Capture){
		.output = output,
		.task = task,
		.step = step,
		.log = { .journal = journal,
			 .task = task,
			 .stream = step ? step : "stderr",
			 .limit = output->options->log_limit },
	};
	g_clear_pointer(&task->last_body, spool_free);
}

bool capture_into_file(Capture *capture, const char *path, GError **error)
{
	capture->draft = draft_new(path, capture->output->scratch, error);
	return capture->draft != NULL;
}

static char *label(const Capture *capture)
{
	const Task *task = capture->task;
	if (capture->step)
		return g_strdup_printf("[%s] ", capture->step);
	if (task->pinned)
		return g_strdup_printf("[thread %d] ", task->thread);
	g_autoptr(GString) elements = g_string_new(NULL);
	records_describe(elements, task->records, task->size, task->count);
	GString *label = g_string_new("[");
	show_text_briefly(label, elements->str, LABEL_LENGTH);
	return g_string_free(g_string_append(label, "] "), false);
}

static void send_lines(Capture *capture, Lines *lines)
{
	if (!lines->unfinished)
		return;
	Output *output = capture->output;
	bool is_data = lines == &capture->live;
	Parcel parcel = {
		.spool = g_steal_pointer(&lines->unfinished),
		.print = true,
		.tag = is_data ? output_tag(output, capture->task) : label(capture),
		.whole_lines = !is_data || output->options->verb != VERB_SUBMIT,
		.has_header = is_data && !lines->begun && output->options->one_header,
	};
	lines->begun = true;
	sink_send(is_data ? output->data : output->errors, parcel_new(parcel));
}

static bool hold(const Capture *capture, Spool **spool, const char *bytes, size_t size, GError **error)
{
	if (size == 0)
		return true;
	if (!*spool)
		*spool = spool_new(capture->output->space);
	return spool_append(*spool, bytes, size, error);
}

static bool pass_on(Capture *capture, Lines *lines, const char *bytes, size_t size, GError **error)
{
	/* A job's output has no other to keep apart from. */
	bool is_alone = lines == &capture->live && capture->output->options->verb == VERB_SUBMIT;
	const char *last_end = is_alone ? bytes + size - 1 : memrchr(bytes, '\n', size);
	size_t whole = last_end ? (size_t)(last_end - bytes) + 1 : 0;
	if (!hold(capture, &lines->unfinished, bytes, whole, error))
		return false;
	if (whole)
		send_lines(capture, lines);
	return hold(capture, &lines->unfinished, bytes + whole, size - whole, error);
}

bool capture_write(Capture *capture, Stream stream, const char *bytes, size_t size, GError **error)
{
	const Options *options = capture->output->options;
	if (stream == STREAM_ERRORS)
		return log_append(&capture->log, bytes, size, error) &&
		       (options->quiet || pass_on(capture, &capture->errors, bytes, size, error));
	if (capture->draft)
		return draft_append(capture->draft, bytes, size, error);
	if (options->live && !pass_on(capture, &capture->live, bytes, size, error))
		return false;
	return (options->live && !options->once) || hold(capture, &capture->held, bytes, size, error);
}

bool capture_holds_data(const Capture *capture)
{
	return capture->held || capture->draft;
}

static void end_streams(Capture *capture)
{
	send_lines(capture, &capture->errors);
	send_lines(capture, &capture->live);
	log_close(&capture->log);
}

void capture_deliver(Capture *capture)
{
	end_streams(capture);
	Output *output = capture->output;
	const Options *options = output->options;
	bool as_record = options->jsonl && !capture->step;
	if (!capture_holds_data(capture) && !as_record) {
		output->events->done(output->context, capture->task, true);
		return;
	}
	output_deliver(output, parcel_new((Parcel){
				       .spool = capture->held,
				       .draft = capture->draft,
				       .jsonl_head = as_record ? jsonl_head(capture->task) : NULL,
				       .print = !capture->draft && !options->live,
				       .save = options->once && !capture->step,
				       .tag = output_tag(output, capture->task),
				       .whole_lines = options->tag,
				       .has_header = options->one_header && !capture->step,
				       .number = capture->task->number,
				       .task = capture->task,
			       }));
}

void capture_discard(Capture *capture)
{
	end_streams(capture);
	if (capture->draft)
		capture->held = draft_contents(capture->draft, NULL);
	Log log = { .journal = capture->log.journal,
		    .task = capture->task,
		    .stream = "stdout",
		    .limit = capture->log.limit };
	log_spool(&log, capture->held);
	log_close(&log);
	if (capture->held && capture->output->options->jsonl && spool_rest(capture->held, NULL))
		capture->task->last_body = capture->held;
	else
		spool_free(capture->held);
	draft_free(capture->draft);
}
