#include "present/status.h"

#include "base/show.h"
#include "present/sheet.h"

#include <inttypes.h>

enum {
	ELEMENTS_LENGTH = 100,
};

typedef struct {
	Sheet sheet;
	const Run *run;
	int64_t tasks;
} Status;

static json_t *row_as_json(const StatusRow *row, int64_t run)
{
	return json_pack("{sI sI so so sI so so so so so so so so so}", "run_id", (json_int_t)run, "task",
			 (json_int_t)row->task, "thread_id", sheet_json_number(row->thread), "element",
			 json_from_text(row->element), "attempt", (json_int_t)row->attempt, "state",
			 json_from_text(row->state), "exit_code", sheet_json_number(row->exit_code),
			 "started_at", json_from_time(row->started), "ready_at", json_from_time(row->ready),
			 "finished_at", json_from_time(row->finished), "cause", json_from_text(row->cause),
			 "progress_done", sheet_json_number(row->progress_done), "progress_total",
			 sheet_json_number(row->progress_total), "earlier_run",
			 sheet_json_number(row->earlier_run));
}

static void put_row(const StatusRow *row, void *context)
{
	Status *status = context;
	Sheet *sheet = &status->sheet;
	status->tasks += row->task > 0;
	if (sheet->json) {
		sheet_put_json(sheet, row_as_json(row, status->run->id));
		return;
	}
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
	if (row->earlier_run >= 0)
		g_string_append_printf(sheet->line, " [done in run %" PRId64 "]", row->earlier_run);
	sheet_put_line(sheet);
}

bool present_status(Store *store, const Run *run, TaskFilter filter, bool json, GError **error)
{
	Status status = { sheet_open(json,
				     "TASK     THREAD  STATE               ATTEMPT  EXIT  TIME    ELEMENTS"),
			  run, 0 };
	bool read = view_status(store, run->id, filter, put_row, &status, error);
	if (read && !json && filter.task < 0 && filter.thread < 0 && status.tasks < run->task_count) {
		g_string_printf(status.sheet.line, "and %" PRId64 " more that are scheduled",
				run->task_count - status.tasks);
		sheet_put_line(&status.sheet);
	}
	sheet_close(&status.sheet);
	return read;
}
