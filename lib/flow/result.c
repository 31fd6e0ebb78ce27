#include "flow/result.h"

#include "base/show.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

/* Both forms are Python's, as RushTI writes them. */
static void append_time(GString *row, int64_t us)
{
	g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(us / G_TIME_SPAN_SECOND);
	g_autofree char *text = g_date_time_format(time, "%F %T");
	g_string_append_printf(row, "%s.%06" PRId64 "|", text, us % G_TIME_SPAN_SECOND);
}

static void append_span(GString *row, int64_t us)
{
	int64_t days = us / G_TIME_SPAN_DAY;
	if (days)
		g_string_append_printf(row, "%" PRId64 " day%s, ", days, show_plural(days));
	g_string_append_printf(row, "%d:%02d:%02d.%06d|", (int)(us % G_TIME_SPAN_DAY / G_TIME_SPAN_HOUR),
			       (int)(us % G_TIME_SPAN_HOUR / G_TIME_SPAN_MINUTE),
			       (int)(us % G_TIME_SPAN_MINUTE / G_TIME_SPAN_SECOND),
			       (int)(us % G_TIME_SPAN_SECOND));
}

static char *format_result(const Result *result)
{
	GString *text = g_string_new("PID|Process Runs|Process Fails|Start|End|Runtime|Overall Success\n");
	g_string_append_printf(text, "%" PRId64 "|%" PRId64 "|%" PRId64 "|", result->pid, result->tasks,
			       result->failures);
	append_time(text, result->started_us);
	append_time(text, result->ended_us);
	append_span(text, MAX(result->ended_us - result->started_us, 0));
	return g_string_free(g_string_append(text, result->succeeded ? "True\n" : "False\n"), false);
}

/* In place, as the file may be shared with TM1's user through its owner, its mode or a link. */
bool result_write(const Result *result, const char *path, GError **error)
{
	g_autofree char *text = format_result(result);
	g_autofree char *folder = g_path_get_dirname(path);
	FILE *file = g_mkdir_with_parents(folder, ACCESSPERMS) == 0 ? fopen(path, "we") : NULL;
	bool written = file && fputs(text, file) >= 0;
	if (file && fclose(file) != 0)
		written = false;
	return written || error_set_errno(error, ERROR_SYSTEM, "cannot write the result file %s", path);
}
