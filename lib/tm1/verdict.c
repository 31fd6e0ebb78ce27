#include "tm1/verdict.h"

#include "base/show.h"
#include "base/text.h"
#include "http/censor.h"
#include "http/status.h"

#include <string.h>

enum {
	FIRST_LINES = 20,
	LINE_SHOWN = 1000,
};

Verdict verdict_unknown(const Subject *subject, const char *cause)
{
	return (Verdict){ ENDED_UNKNOWN, NO_EXIT_CODE,
			  g_strdup_printf("the %s may have run, or may still be running: %s", subject->title,
					  cause),
			  NULL };
}

static int status_code(const char *status)
{
	for (int code = 0; tm1_statuses[code]; code++)
		if (g_str_equal(status, tm1_statuses[code]))
			return code;
	return NO_EXIT_CODE;
}

static Verdict judge_status(const json_t *result, const char *status, const Subject *subject)
{
	int code = status_code(status);
	return (Verdict){
		.kind = code == 0 || code_set_has(&subject->call->ok_status, code) ? ENDED_OK : ENDED_FAILED,
		.exit_code = code,
		.cause = code == 0 ? NULL : g_strdup_printf("the %s ended as %s", subject->title, status),
		.log_file = g_strdup(json_text_at(json_object_get(result, "ErrorLogFile"), "Filename")),
	};
}

/* A proxy that reports a failure does not know whether TM1 had the request by then. */
static EndKind kind_of_failure(const Reply *reply)
{
	switch (reply->outcome) {
	case TRANSFER_UNSENT:
		return ENDED_FAILED;
	case TRANSFER_REFUSED:
		return ENDED_REFUSED;
	case TRANSFER_NO_ROOM:
		return ENDED_NO_ROOM;
	case TRANSFER_BROKEN:
		return ENDED_UNKNOWN;
	case TRANSFER_WHOLE:
		break;
	}
	if (reply->status < STATUS_MOVED)
		return ENDED_UNKNOWN;
	if (reply_is_from_tm1(reply))
		return ENDED_FAILED;
	StatusMeaning meaning = status_meaning(reply->status);
	return meaning == MEANS_LATER ? ENDED_FAILED : meaning == MEANS_NO ? ENDED_REFUSED : ENDED_UNKNOWN;
}

Verdict verdict_judge(const Reply *reply, const Subject *subject)
{
	bool is_done = reply_is_good(reply) && reply->status != HTTP_ACCEPTED;
	if (is_done && !subject->call->process && reply->body->len == 0)
		return (Verdict){ .kind = ENDED_OK };
	g_autoptr(json_t) result = is_done ? reply_json(reply) : NULL;
	const char *status = json_text_at(result, "ProcessExecuteStatusCode");
	if (status)
		return judge_status(result, status, subject);
	g_autofree char *cause = reply_explain(reply, subject->instance);
	EndKind kind = kind_of_failure(reply);
	if (kind == ENDED_UNKNOWN)
		return verdict_unknown(subject, cause);
	/* A chore may have committed its first steps. */
	if (!subject->call->process && !subject->call->safe_retry && reply_is_from_tm1(reply))
		kind = ENDED_REFUSED;
	return (Verdict){ kind, NO_EXIT_CODE, g_strdup_printf("the %s failed: %s", subject->title, cause),
			  NULL };
}

void verdict_clear(Verdict *verdict)
{
	g_clear_pointer(&verdict->cause, g_free);
	g_clear_pointer(&verdict->log_file, g_free);
}

static void report_line(const Verdict *verdict, const char *line, ReportHandler handle, void *context)
{
	g_autoptr(GString) text = g_string_new(NULL);
	show_text_briefly(text, line, LINE_SHOWN);
	ReportKind kind = verdict->kind != ENDED_OK ? REPORT_ERROR
			  : verdict->cause          ? REPORT_WARNING
						    : REPORT_INFO;
	handle(&(Report){ .kind = kind, .text = text->str }, context);
}

/* Returns how many were left out. The last line is kept, as it says why a process was aborted. */
static size_t report_lines(const Verdict *verdict, const Reply *log, ReportHandler handle, void *context)
{
	g_autofree char *censored = censor_text(log->body->str);
	char *text = censored + text_mark_size(censored);
	size_t count = 0;
	const char *last = NULL;
	for (char *line; (line = strsep(&text, "\r\n"));) {
		if (!*g_strstrip(line))
			continue;
		if (++count <= FIRST_LINES)
			report_line(verdict, line, handle, context);
		else
			last = line;
	}
	if (last && !log->is_cut)
		report_line(verdict, last, handle, context);
	return last ? count - FIRST_LINES - 1 : 0;
}

void verdict_report_log(const Verdict *verdict, const Reply *log, const char *instance, ReportHandler handle,
			void *context)
{
	g_autoptr(GString) note = g_string_new(NULL);
	g_string_printf(note, "the error log on %s is %s", instance, verdict->log_file);
	if (reply_is_good(log) || log->is_cut) {
		size_t left_out = report_lines(verdict, log, handle, context);
		if (log->is_cut)
			g_string_append(note, "; only its beginning is shown");
		else if (left_out)
			g_string_append_printf(note, "; %zu of its lines are not shown", left_out);
	} else {
		g_autofree char *cause = reply_explain(log, instance);
		g_string_append_printf(note, "; it could not be read: %s", cause);
	}
	handle(&(Report){ .kind = REPORT_INFO, .text = note->str }, context);
}
