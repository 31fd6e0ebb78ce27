#include "executor/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"
/* So that no sum can overflow. */
#define AMOUNT_LIMIT 1e200L

static const char *const words[] = {
	[REPORT_READY] = "ready", [REPORT_INFO] = "info",     [REPORT_WARNING] = "warning",
	[REPORT_ERROR] = "error", [REPORT_COUNT] = "count",   [REPORT_PROGRESS] = "progress",
	[REPORT_DONE] = "done",   [REPORT_FAILED] = "failed",
};

/* Cuts the last word off `text`. NULL if it is the only one. */
static char *cut_last_word(char *text)
{
	char *word = text + strlen(text);
	while (word > text && !strchr(BLANKS, word[-1]))
		word--;
	if (word == text)
		return NULL;
	word[-1] = '\0';
	g_strchomp(text);
	return word;
}

static bool parse_count(char *rest, Report *report, GError **error)
{
	const char *number = cut_last_word(rest);
	if (!number)
		return error_set(error, ERROR_INPUT, "`count %s` is not `count NAME NUMBER`", rest);
	char *end;
	report->amount = strtold(number, &end);
	if (*end || number[strspn(number, G_CSET_DIGITS "+-.eE")] || !(fabsl(report->amount) < AMOUNT_LIMIT))
		return error_set(error, ERROR_INPUT, "`count %s %s`: that is not a number", rest, number);
	return true;
}

static bool parse_progress(char *rest, Report *report, GError **error)
{
	const char *total = cut_last_word(rest);
	if (total && g_ascii_string_to_signed(rest, 10, 0, INT64_MAX, &report->done, NULL) &&
	    g_ascii_string_to_signed(total, 10, 0, INT64_MAX, &report->total, NULL))
		return true;
	return error_set(error, ERROR_INPUT, "`progress` takes two whole numbers: DONE TOTAL");
}

bool report_parse(char *line, Report *report, GError **error)
{
	g_strstrip(line);
	size_t length = strcspn(line, BLANKS ":");
	size_t kind = 0;
	while (kind < G_N_ELEMENTS(words) &&
	       (g_ascii_strncasecmp(line, words[kind], length) || words[kind][length]))
		kind++;
	if (kind == G_N_ELEMENTS(words))
		return error_set(
			error, ERROR_INPUT,
			"`%s` is not a report (ready, info, warning, error, count, progress, done, failed)",
			line);

	char *rest = line + length + (line[length] == ':');
	rest += strspn(rest, BLANKS);
	*report = (Report){ .kind = (ReportKind)kind, .text = rest };
	if (kind == REPORT_COUNT)
		return parse_count(rest, report, error);
	return kind != REPORT_PROGRESS || parse_progress(rest, report, error);
}

void report_reader_end(ReportReader *reader, ReportHandler handle, void *context)
{
	GString *line = reader->line;
	if (!line)
		return;
	for (char *nul; (nul = memchr(line->str, '\0', line->len));)
		*nul = ' ';
	if (line->len > REPORT_LIMIT)
		g_string_append(g_string_truncate(line, REPORT_LIMIT), "...");
	if (line->str[strspn(line->str, BLANKS "\r")]) {
		g_autoptr(GError) error = NULL;
		Report report;
		if (!report_parse(line->str, &report, &error))
			report = (Report){ .kind = REPORT_WARNING, .text = error->message };
		handle(&report, context);
	}
	g_string_truncate(line, 0);
}

void report_reader_feed(ReportReader *reader, const char *bytes, size_t size, ReportHandler handle,
			void *context)
{
	if (!reader->line)
		reader->line = g_string_new(NULL);
	for (const char *end = bytes + size; bytes < end;) {
		const char *line_end = memchr(bytes, '\n', (size_t)(end - bytes));
		size_t length = (size_t)((line_end ? line_end : end) - bytes);
		g_string_append_len(reader->line, bytes,
				    (gssize)MIN(length, REPORT_LIMIT + 1 - reader->line->len));
		if (!line_end)
			return;
		report_reader_end(reader, handle, context);
		bytes = line_end + 1;
	}
}

void report_reader_clear(ReportReader *reader)
{
	if (reader->line)
		g_string_free(g_steal_pointer(&reader->line), true);
}
