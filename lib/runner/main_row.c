#include "runner/main_row.h"

#include <string.h>

void main_row_show(Runner *runner, const char *step)
{
	Task *before = runner->main;
	if (before && before->cause)
		return;
	Task *row = task_new(0, 0, step ? step : "", step ? strlen(step) + 1 : 0, step != NULL);
	row->state = TASK_RUNNING;
	row->attempt = runner->run->attempt;
	row->started_at = row->ready_at = before ? before->started_at : loop_now(runner->loop);
	task_free(before);
	runner->main = row;
	journal_finish(runner->journal, row);
}

void main_row_note_step(Runner *runner, const Task *task)
{
	if (task->state == TASK_COMPLETED || runner->main->cause)
		return;
	task_set_cause(runner->main, task->cause ? task->cause : "was stopped before it began");
	journal_finish(runner->journal, runner->main);
}

void main_row_say(Runner *runner, Severity severity, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	g_autofree char *text = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	journal_message(runner->journal, runner->main, severity, text);
}
