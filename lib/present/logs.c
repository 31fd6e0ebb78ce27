#include "present/logs.h"

#include "background/await.h"
#include "base/fd.h"
#include "base/show.h"
#include "present/sheet.h"
#include "store/logs.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

enum {
	ELEMENTS_LENGTH = 60,
	READ_SIZE = 64 * 1024,
	FOLLOW_MS = 50,
	OWN_OUTPUT = -1, /* in place of a task */
};

typedef struct {
	Sheet sheet;
	const Options *options;
	bool to_terminal;
	GHashTable *positions; /* up to which each stream has been shown, by its heading */
	char *heading;         /* of the stream that is being shown */
	bool in_line;
	json_t *record; /* of that stream, under --json, with its text still in `text` */
	GString *text;
	int64_t own_position;
} Logs;

static char *heading_of(const LogRow *row)
{
	if (row->task == OWN_OUTPUT)
		return g_strdup("==> standard output");
	if (row->task == 0)
		return g_strdup_printf("==> main, attempt %" PRId64 ", %s", row->attempt, row->stream);
	return g_strdup_printf("==> task %" PRId64 ", thread %" PRId64 ", attempt %" PRId64 ", %s", row->task,
			       row->thread, row->attempt, row->stream);
}

static void end_stream(Logs *logs)
{
	if (logs->record) {
		json_object_set_new(logs->record, "text", json_from_bytes(logs->text->str, logs->text->len));
		sheet_put_json(&logs->sheet, g_steal_pointer(&logs->record));
		g_string_truncate(logs->text, 0);
	} else if (logs->in_line && !logs->options->output_only) {
		putchar('\n');
	}
	logs->in_line = false;
	g_clear_pointer(&logs->heading, g_free);
}

static void begin_stream(Logs *logs, const LogRow *row, const char *heading)
{
	end_stream(logs);
	logs->heading = g_strdup(heading);
	const char *element = row->task > 0 ? row->element : NULL;
	if (logs->options->json) {
		logs->record = json_pack("{so so so so so}", "task", sheet_json_number(row->task),
					 "thread_id", sheet_json_number(row->thread), "element",
					 json_from_text(element), "attempt", sheet_json_number(row->attempt),
					 "stream", json_from_text(row->stream));
	} else if (!logs->options->output_only) {
		GString *line = g_string_assign(logs->text, heading);
		if (element)
			show_text_briefly(g_string_append(line, ": "), element, ELEMENTS_LENGTH);
		puts(line->str);
	}
}

static void put_bytes(Logs *logs, const char *bytes, size_t size)
{
	logs->in_line = bytes[size - 1] != '\n';
	if (logs->record) {
		g_string_append_len(logs->text, bytes, (gssize)size);
		return;
	}
	if (!logs->to_terminal) {
		fwrite(bytes, 1, size, stdout);
		return;
	}
	for (const char *at = bytes, *end = bytes + size; at < end;) {
		const char *line_end = memchr(at, '\n', (size_t)(end - at));
		show_text(g_string_truncate(logs->text, 0), at, (size_t)((line_end ? line_end : end) - at));
		fputs(g_string_append(logs->text, line_end ? "\n" : "")->str, stdout);
		at = line_end ? line_end + 1 : end;
	}
}

static void add_piece(const LogRow *row, void *context)
{
	Logs *logs = context;
	char *heading = heading_of(row);
	if (g_strcmp0(heading, logs->heading) != 0)
		begin_stream(logs, row, heading);
	int64_t shown = (int64_t)GPOINTER_TO_SIZE(g_hash_table_lookup(logs->positions, heading));
	/* A stream that begins anew is another process's, as when several workers exit. */
	if (row->position == 0)
		shown = 0;
	if (row->position > shown) {
		int64_t dropped = row->position - shown;
		g_autofree char *gap = g_strdup_printf("\n[%" PRId64 " %s dropped here, past log_limit]\n",
						       dropped, dropped == 1 ? "byte was" : "bytes were");
		put_bytes(logs, gap, strlen(gap));
	}
	size_t known = row->is_tail ? (size_t)CLAMP(shown - row->position, 0, (int64_t)row->size) : 0;
	if (known < row->size)
		put_bytes(logs, row->bytes + known, row->size - known);
	if (!logs->options->follow)
		g_hash_table_remove_all(logs->positions);
	g_hash_table_replace(logs->positions, heading, GSIZE_TO_POINTER(row->position + (int64_t)row->size));
}

static bool add_own_output(Logs *logs, const Store *store, int64_t run, GError **error)
{
	g_autofree char *path = store_path(store, FILE_STDOUT, run);
	AUTO_FD int fd = open(path, O_RDONLY | O_CLOEXEC);
	char bytes[READ_SIZE];
	ssize_t size = -1;
	while (fd >= 0 && (size = pread(fd, bytes, sizeof bytes, logs->own_position)) > 0) {
		add_piece(&(LogRow){ .task = OWN_OUTPUT,
				     .thread = -1,
				     .attempt = -1,
				     .stream = "stdout",
				     .position = logs->own_position,
				     .bytes = bytes,
				     .size = (size_t)size },
			  logs);
		logs->own_position += size;
	}
	return size == 0 || errno == ENOENT || error_set_errno(error, ERROR_SYSTEM, "cannot read %s", path);
}

/* Waits a moment, and returns whether there is still a reader. */
static bool pause_for_more(void)
{
	return fflush(stdout) == 0 && poll(&(struct pollfd){ .fd = STDOUT_FILENO }, 1, FOLLOW_MS) <= 0;
}

bool present_logs(Store *store, int64_t run, const Options *options, GError **error)
{
	g_autoptr(GString) text = g_string_new(NULL);
	g_autoptr(GHashTable) positions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	Logs logs = {
		.sheet = sheet_open(options->json, NULL),
		.options = options,
		.to_terminal = isatty(STDOUT_FILENO),
		.positions = positions,
		.text = text,
	};
	TaskFilter filter = { .task = options->task, .thread = options->thread };
	int64_t mark = -1;
	for (bool over = false; !over && !*error; over = over || !pause_for_more()) {
		over = !options->follow || await_is_over(store, run, error);
		if (!*error && !options->output_only)
			(mark < 0 ? logs_read : logs_read_on)(store, run, filter, add_piece, &logs, &mark,
							      error);
		if (!*error && (options->output_only || (filter.task < 0 && filter.thread < 0)))
			add_own_output(&logs, store, run, error);
	}
	end_stream(&logs);
	sheet_close(&logs.sheet);
	return !*error;
}
