#include "verbs.h"

#include "base/fd.h"
#include "executor/report.h"
#include "keeper/frame.h"
#include "keeper/notify.h"

#include <string.h>

static GString *join_words(const GPtrArray *words)
{
	GString *line = g_string_new(NULL);
	for (guint i = 0; i < words->len; i++)
		g_string_append(g_string_append(line, i ? " " : ""), g_ptr_array_index(words, i));
	/* A message must not be able to pass for a second report. */
	g_strdelimit(line->str, "\r\n", ' ');
	return g_string_truncate(line, REPORT_LIMIT + 1);
}

int verb_notify(Options *options, GError **error)
{
	g_autoptr(GString) line = join_words(options->operands);
	g_autofree char *copy = g_strdup(line->str);
	Report report;
	if (!report_parse(copy, &report, error))
		return ERROR_INPUT;
	const char *keeper = g_getenv(NOTIFY_VARIABLE);
	if (!keeper)
		return error_set(error, ERROR_INPUT,
				 "notify is for partrun's tasks, and " NOTIFY_VARIABLE " is not set");

	/* The first line end closes whatever the task has left unfinished there. */
	g_string_append_c(g_string_prepend_c(line, '\n'), '\n');
	AUTO_FD int fd = notify_connect(keeper);
	if (fd < 0 || fd_write_some(fd, line->str, line->len) < 0)
		return error_set_errno(error, ERROR_SYSTEM,
				       "cannot report: the task is over, or is another user's");
	return EXIT_SUCCESS;
}
