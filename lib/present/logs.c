#include "present/logs.h"

#include "base/show.h"
#include "present/sheet.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum {
	ELEMENTS_LENGTH = 60,
};

/* The pieces of one stream of one attempt, put together. */
typedef struct {
	Sheet sheet;
	bool to_terminal;
	LogRow row;
	char *element;
	char *stream;
	GString *bytes;
} Logs;

static void put_text(Logs *logs)
{
	Sheet *sheet = &logs->sheet;
	const LogRow *row = &logs->row;
	if (row->task == 0)
		g_string_append_printf(sheet->line, "==> main, attempt %" PRId64 ", %s", row->attempt,
				       logs->stream);
	else
		g_string_append_printf(sheet->line,
				       "==> task %" PRId64 ", thread %" PRId64 ", attempt %" PRId64 ", %s",
				       row->task, row->thread, row->attempt, logs->stream);
	if (row->task > 0 && logs->element)
		show_text_briefly(g_string_append(sheet->line, ": "), logs->element, ELEMENTS_LENGTH);
	sheet_put_line(sheet);

	for (const char *at = logs->bytes->str, *end = at + logs->bytes->len; at < end;) {
		const char *line_end = memchr(at, '\n', (size_t)(end - at));
		size_t length = (size_t)((line_end ? line_end : end) - at);
		if (logs->to_terminal)
			show_text(sheet->line, at, length);
		else
			fwrite(at, 1, length, stdout);
		sheet_put_line(sheet);
		at += length + 1;
	}
}

static void put_log(Logs *logs)
{
	const LogRow *row = &logs->row;
	if (logs->stream && logs->sheet.json)
		sheet_put_json(&logs->sheet,
			       json_pack("{sI so so sI so so}", "task", (json_int_t)row->task, "thread_id",
					 sheet_json_number(row->thread), "element",
					 json_from_text(row->task ? logs->element : NULL), "attempt",
					 (json_int_t)row->attempt, "stream", json_from_text(logs->stream),
					 "text", json_from_bytes(logs->bytes->str, logs->bytes->len)));
	else if (logs->stream)
		put_text(logs);
	g_clear_pointer(&logs->element, g_free);
	g_clear_pointer(&logs->stream, g_free);
	g_string_truncate(logs->bytes, 0);
}

static void add_piece(const LogRow *row, void *context)
{
	Logs *logs = context;
	if (row->task != logs->row.task || row->attempt != logs->row.attempt ||
	    g_strcmp0(row->stream, logs->stream) != 0) {
		put_log(logs);
		logs->row = *row;
		logs->element = g_strdup(row->element);
		logs->stream = g_strdup(row->stream);
	}
	if (row->position > (int64_t)logs->bytes->len) {
		g_string_append_printf(logs->bytes,
				       "\n[%" PRId64 " bytes were dropped here, past log_limit]\n",
				       row->position - (int64_t)logs->bytes->len);
	}
	g_string_append_len(logs->bytes, row->bytes, (gssize)row->size);
}

bool present_logs(Store *store, int64_t run, TaskFilter filter, bool json, GError **error)
{
	g_autoptr(GString) bytes = g_string_new(NULL);
	Logs logs = { .sheet = sheet_open(json, NULL), .to_terminal = isatty(STDOUT_FILENO), .bytes = bytes };
	bool read = logs_read(store, run, filter, add_piece, &logs, &(int64_t){ 0 }, error);
	put_log(&logs);
	sheet_close(&logs.sheet);
	return read;
}
