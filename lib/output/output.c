#include "output/output.h"

#include "output/jsonl.h"
#include "source/manifest.h"

#include <sys/stat.h>
#include <unistd.h>

enum {
	BACKLOG_LIMIT = 16 * 1024 * 1024,
	LINES_LIMIT = 2 * 1024 * 1024,
};

static void carry_on(void *context G_GNUC_UNUSED, const GError *error G_GNUC_UNUSED,
		     bool closed G_GNUC_UNUSED)
{
}

static bool lead_to_one_place(void)
{
	struct stat data;
	struct stat errors;
	if (fstat(STDOUT_FILENO, &data) < 0 || fstat(STDERR_FILENO, &errors) < 0)
		return false;
	/* /dev/tty is the controlling terminal under another name. */
	return (data.st_dev == errors.st_dev && data.st_ino == errors.st_ino) ||
	       (tcgetpgrp(STDOUT_FILENO) >= 0 && tcgetpgrp(STDERR_FILENO) >= 0);
}

static void open_pane(Output *output)
{
	if (!output->options->display || output->options->quiet)
		return;
	output->pane = pane_open(STDERR_FILENO);
	sink_mind(output->errors, output->pane, false);
	if (output->data != output->errors)
		sink_mind(output->data, output->pane, true);
}

Output *output_new(Loop *loop, const Options *options, Scratch *scratch, Archive *archive,
		   const SinkEvents *events, void *context, GError **error)
{
	static const SinkEvents errors_events = { .failed = carry_on };
	Output *output = g_new(Output, 1);
	*output = (Output){
		.options = options,
		.scratch = scratch,
		.space = spool_space_new(scratch),
		.archive = archive,
		.data = sink_new(loop, STDOUT_FILENO, archive, events, context, error),
		.events = events,
		.context = context,
		.held = g_hash_table_new(g_int64_hash, g_int64_equal),
		.settled = g_byte_array_new(),
		.next = 1,
	};
	output->errors = !output->data || lead_to_one_place()
				 ? output->data
				 : sink_new(loop, STDERR_FILENO, NULL, &errors_events, NULL, error);
	if (output->errors)
		open_pane(output);
	else
		g_clear_pointer(&output, output_free);
	return output;
}

void output_free(Output *output)
{
	if (!output)
		return;
	if (output->errors != output->data)
		sink_free(output->errors);
	sink_free(output->data);
	pane_close(output->pane);
	archive_close(output->archive);
	spool_space_free(output->space);
	g_hash_table_unref(output->held);
	g_byte_array_unref(output->settled);
	g_free(output);
}

char *output_tag(const Output *output, const Task *task)
{
	if (!output->options->tag)
		return NULL;
	if (task->pinned)
		return g_strdup_printf("%d\t", task->thread);
	GString *tag = g_string_new(NULL);
	records_describe(tag, task->records, task->size, task->count);
	return g_string_free(g_string_append_c(tag, '\t'), false);
}

static bool is_settled(const Output *output, int64_t number)
{
	return number / 8 < output->settled->len && output->settled->data[number / 8] & 1 << number % 8;
}

static void send_next(Output *output)
{
	Parcel *parcel = g_hash_table_lookup(output->held, &output->next);
	if (parcel) {
		g_hash_table_remove(output->held, &output->next);
		sink_send(output->data, parcel);
	}
	output->next++;
}

void output_pass(Output *output, int64_t number)
{
	if (!output->options->keep_order || number < output->next)
		return;
	while (output->settled->len <= number / 8)
		g_byte_array_append(output->settled, (const guint8 *)"", 1);
	output->settled->data[number / 8] |= 1 << number % 8;
	while (is_settled(output, output->next))
		send_next(output);
}

static void lose(Output *output, Parcel *parcel, const GError *error)
{
	Task *task = parcel->task;
	parcel_free(parcel);
	output->events->failed(output->context, error, false);
	if (task)
		output->events->done(output->context, task, false);
}

void output_mind_unended(Output *output, int64_t number, char line_end)
{
	output->minded = number;
	output->line_end = line_end;
}

static bool note_byte(void *last, const char *bytes, size_t size, GError **error G_GNUC_UNUSED)
{
	*(char *)last = bytes[size - 1];
	return true;
}

static bool must_come_last(const Output *output, const Parcel *parcel)
{
	if (!output->minded || parcel->number != output->minded || !parcel->print || parcel->whole_lines)
		return false;
	char last = output->line_end;
	int64_t size = spool_size(parcel->spool);
	spool_read_part(parcel->spool, size - 1, size, note_byte, &last, NULL);
	return last != output->line_end;
}

void output_deliver(Output *output, Parcel *parcel)
{
	Task *task = parcel->task;
	int64_t number = parcel->number;
	g_autoptr(GError) error = NULL;
	if (!parcel->draft && !parcel->jsonl_head && spool_size(parcel->spool) == 0) {
		parcel_free(parcel);
		output->events->done(output->context, task, true);
	} else if ((parcel->spool && !spool_rest(parcel->spool, &error)) ||
		   (parcel->draft && !draft_rest(parcel->draft, &error))) {
		lose(output, parcel, error);
	} else if (must_come_last(output, parcel)) {
		output->last = parcel;
		output_pass(output, number);
	} else if (output->options->keep_order && parcel->print && number > output->next) {
		g_hash_table_insert(output->held, &parcel->number, parcel);
		output_pass(output, number);
	} else {
		sink_send(output->data, parcel);
		output_pass(output, number);
	}
}

void output_replay(Output *output, Task *task, const char *path)
{
	const Options *options = output->options;
	Parcel *parcel = parcel_new((Parcel){
		.print = !path,
		.tag = output_tag(output, task),
		.whole_lines = options->tag || options->live,
		.has_header = options->one_header,
		.number = task->number,
		.task = task,
	});
	g_autoptr(GError) error = NULL;
	bool wanted = task->earlier.task && (!path || access(path, F_OK) < 0);
	if (wanted && task->earlier.size)
		parcel->spool = archive_find(output->archive, &task->earlier, &error);
	if (wanted && path && !error)
		parcel->draft = draft_new(path, output->scratch, &error);
	if (error)
		lose(output, parcel, error);
	else
		output_deliver(output, parcel);
}

void output_failure(Output *output, Task *task)
{
	if (output->options->jsonl && task->attempt > 0 && task->cause)
		output_deliver(output, parcel_new((Parcel){ .spool = g_steal_pointer(&task->last_body),
							    .jsonl_head = jsonl_head(task),
							    .print = true,
							    .number = task->number }));
}

void output_release(Output *output)
{
	while (g_hash_table_size(output->held) > 0)
		send_next(output);
	if (output->last)
		sink_send(output->data, g_steal_pointer(&output->last));
	sink_hurry(output->data);
	sink_hurry(output->errors);
}

void output_remark(Output *output, const char *text)
{
	Parcel parcel = { .spool = spool_new(output->space),
			  .print = true,
			  .tag = g_strdup("partrun: "),
			  .whole_lines = true };
	spool_append(parcel.spool, text, strlen(text), NULL);
	sink_send(output->errors, parcel_new(parcel));
}

bool output_is_idle(const Output *output)
{
	return sink_backlog(output->data).all == 0 && sink_backlog(output->errors).all == 0;
}

bool output_is_full(const Output *output)
{
	return sink_backlog(output->data).all > BACKLOG_LIMIT;
}

bool output_is_flooded(const Output *output, bool paused)
{
	return MAX(sink_backlog(output->data).lines, sink_backlog(output->errors).lines) >
	       (paused ? LINES_LIMIT / 2 : LINES_LIMIT);
}

static void drop_reader(Sink *sink, bool only_if_stuck)
{
	if (only_if_stuck ? sink_is_stuck(sink) : sink_backlog(sink).all > 0)
		sink_abandon(sink);
}

void output_drop_readers(Output *output, bool only_if_stuck)
{
	drop_reader(output->data, only_if_stuck);
	if (output->errors != output->data)
		drop_reader(output->errors, only_if_stuck);
}
