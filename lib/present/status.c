#include "present/status.h"

#include "base/show.h"

#include <inttypes.h>

enum {
	ELEMENTS_LENGTH = 100,
};

typedef struct {
	Sheet sheet;
	const Run *run;
	int64_t tasks;
} Status;

static const char *const fields[] = { "run_id",         "task",        "thread_id", "element",
				      "attempt",        "state",       "exit_code", "started_at",
				      "ready_at",       "finished_at", "cause",     "progress_done",
				      "progress_total", "earlier_run", "node",      NULL };

static void put_record(const StatusRow *row, void *context)
{
	Status *status = context;
	Sheet *sheet = &status->sheet;
	sheet_field_number(sheet, status->run->id);
	sheet_field_number(sheet, row->task);
	sheet_field_number(sheet, row->thread);
	sheet_field_text(sheet, row->element);
	sheet_field_number(sheet, row->attempt);
	sheet_field_text(sheet, row->state);
	sheet_field_number(sheet, row->exit_code);
	sheet_field_time(sheet, row->started);
	sheet_field_time(sheet, row->ready);
	sheet_field_time(sheet, row->finished);
	sheet_field_text(sheet, row->cause);
	sheet_field_number(sheet, row->progress_done);
	sheet_field_number(sheet, row->progress_total);
	sheet_field_number(sheet, row->earlier_run);
	sheet_field_text(sheet, row->node);
}

static void put_line(const StatusRow *row, void *context)
{
	Status *status = context;
	Sheet *sheet = &status->sheet;
	status->tasks += row->task > 0;
	sheet_add_number(sheet, row->task, strlen("1000000"));
	sheet_add_number(sheet, row->thread, strlen("THREAD"));
	sheet_add_text(sheet, row->state, strlen("initiation_timeout"));
	sheet_add_number(sheet, row->attempt ? row->attempt : -1, strlen("ATTEMPT"));
	sheet_add_number(sheet, row->exit_code, strlen("EXIT"));
	sheet_add_span(sheet, row->finished || !status->run->finished ? row->started : 0, row->finished,
		       strlen("59m59s"));
	if (row->task == 0)
		g_string_append(sheet->line, "(main) ");
	if (row->element)
		show_text_briefly(sheet->line, row->element, ELEMENTS_LENGTH);
	if (row->progress_done >= 0)
		g_string_append_printf(sheet->line, " [%" PRId64 "/%" PRId64 "]", row->progress_done,
				       row->progress_total);
	if (row->exit_code >= 0 && g_str_equal(row->state, task_state_name(TASK_RUNNING)))
		g_string_append(sheet->line, " [waits to print]");
	if (row->earlier_run >= 0)
		g_string_append_printf(sheet->line, " [done in run %" PRId64 "]", row->earlier_run);
	if (row->node) {
		show_text(g_string_append(sheet->line, " [on "), row->node, strlen(row->node));
		g_string_append_c(sheet->line, ']');
	}
	sheet_put_line(sheet);
}

bool present_status(Store *store, const Run *run, TaskFilter filter, unsigned states, SheetFormat format,
		    GError **error)
{
	static const char heading[] = "TASK     THREAD  STATE               ATTEMPT  EXIT  TIME    ELEMENTS";
	bool as_text = format == SHEET_TEXT;
	Status status = { as_text ? sheet_open(false, heading) : sheet_open_records(format, fields), run, 0 };
	bool read =
		view_status(store, run->id, filter, states, as_text ? put_line : put_record, &status, error);
	bool is_whole = filter.task < 0 && filter.thread < 0 && !states;
	if (read && as_text && is_whole && status.tasks < run->task_count) {
		g_string_printf(status.sheet.line, "and %" PRId64 " more that %s",
				run->task_count - status.tasks,
				run->finished ? "were skipped" : "are scheduled");
		sheet_put_line(&status.sheet);
	}
	sheet_close(&status.sheet);
	return read;
}
