#include "present/response.h"

#include "base/show.h"

#include <inttypes.h>
#include <string.h>

enum {
	ELEMENTS_LENGTH = 160,
	LINE_LENGTH = 400,
	THREAD_RANGES_SHOWN = 8,
	BRIEF_MESSAGES = 20,
	BRIEF_COUNTERS = 100,
};

static void append_text(GString *out, const json_t *text)
{
	show_text(out, json_string_value(text), json_string_length(text));
}

static void append_heading(GString *out, const json_t *response)
{
	g_string_append_printf(out, "run %" PRId64, json_number_at(response, "run"));
	if (json_text_at(response, "name")) {
		append_text(g_string_append(out, " ("), json_object_get(response, "name"));
		g_string_append_c(out, ')');
	}
	g_string_append_printf(out, ": %s after %s", json_text_at(response, "outcome"),
			       g_strcmp0(json_text_at(response, "outcome"), "interrupted") == 0 ? "at least "
												: "");
	show_span(out,
		  (gint64)(json_number_value(json_object_get(response, "seconds")) * G_TIME_SPAN_SECOND));
	g_string_append_printf(out, ": %s\n", json_text_at(response, "summary"));
}

static void append_failure(GString *out, const json_t *failure)
{
	if (json_number_at(failure, "task") == 0) {
		g_string_append_printf(out, "\nmain: failed in %s", json_text_at(failure, "phase"));
	} else {
		g_string_append_printf(out, "\nthread %" PRId64 ", task %" PRId64,
				       json_number_at(failure, "thread"), json_number_at(failure, "task"));
		if (json_number_at(failure, "attempt") > 1)
			g_string_append_printf(out, ", attempt %" PRId64, json_number_at(failure, "attempt"));
		g_string_append_printf(out, ": %s in %s", json_text_at(failure, "state"),
				       json_text_at(failure, "phase"));
	}
	if (json_text_at(failure, "element"))
		show_text_briefly(g_string_append(out, ", on "), json_text_at(failure, "element"),
				  ELEMENTS_LENGTH);
	append_text(g_string_append(out, "\n  "), json_object_get(failure, "cause"));

	size_t i;
	const json_t *line;
	json_array_foreach (json_object_get(failure, "stderr"), i, line)
		show_text_briefly(g_string_append(out, "\n  | "), json_string_value(line), LINE_LENGTH);
	g_string_append_c(out, '\n');
}

void present_threads(GString *out, const json_t *threads)
{
	size_t count = json_array_size(threads);
	g_string_append(out, count == 1 ? "thread " : "threads ");
	for (size_t first = 0, last = 0, ranges = 0; first < count; first = ++last, ranges++) {
		json_int_t low = json_integer_value(json_array_get(threads, first));
		while (last + 1 < count && json_integer_value(json_array_get(threads, last + 1)) ==
						   low + (json_int_t)(last + 1 - first))
			last++;
		if (ranges == THREAD_RANGES_SHOWN) {
			g_string_append(out, ",...");
			return;
		}
		g_string_append_printf(out, "%s%lld", ranges ? "," : "", low);
		if (last > first)
			g_string_append_printf(out, "-%lld", low + (json_int_t)(last - first));
	}
}

/* A share is told by its thread, and would only repeat itself on every line. */
static void append_message(GString *out, const json_t *message, bool with_elements)
{
	g_string_append_printf(out, "%s: ", json_text_at(message, "severity"));
	append_text(out, json_object_get(message, "text"));

	g_autoptr(GString) source = g_string_new(NULL);
	const json_t *threads = json_object_get(message, "threads");
	const json_t *elements = json_object_get(message, "elements");
	gint64 count = json_number_at(message, "count");
	if (count > 1)
		g_string_append_printf(source, "%" PRId64 " times; ", count);
	if (json_array_size(threads) > 0 && (!with_elements || json_array_size(elements) == 0))
		present_threads(source, threads);
	for (size_t i = 0; with_elements && i < json_array_size(elements); i++)
		show_text_briefly(g_string_append(source, i ? ", "
							  : count > (gint64)json_array_size(elements)
								  ? "on, among others, "
								  : "on "),
				  json_string_value(json_array_get(elements, i)), ELEMENTS_LENGTH / 4);
	if (source->len > 0)
		g_string_append_printf(out, " [%s]", source->str);
	g_string_append_c(out, '\n');
}

static bool is_told_by_failures(const json_t *message, const json_t *failures)
{
	gint64 told = 0;
	size_t i;
	const json_t *failure;
	json_array_foreach (failures, i, failure) {
		g_autofree char *of_step = g_strconcat(json_text_at(failure, "phase"), ": ",
						       json_text_at(failure, "cause"), NULL);
		const char *text = json_text_at(message, "text");
		told += g_strcmp0(text, json_text_at(failure, "cause")) == 0 || g_strcmp0(text, of_step) == 0;
	}
	return told >= json_number_at(message, "count");
}

static void append_messages(GString *out, const json_t *response, bool brief)
{
	bool with_elements = g_strcmp0(json_text_at(response, "verb"), "run") != 0;
	const char *severity = NULL;
	size_t shown = 0;
	size_t left_out = 0;
	size_t i;
	const json_t *message;
	json_array_foreach (json_object_get(response, "messages"), i, message) {
		if (is_told_by_failures(message, json_object_get(response, "failures")))
			continue;
		if (g_strcmp0(severity, json_text_at(message, "severity")) != 0)
			shown = 0;
		severity = json_text_at(message, "severity");
		if (brief && shown++ >= BRIEF_MESSAGES)
			left_out++;
		else
			append_message(out, message, with_elements);
	}
	if (left_out)
		g_string_append_printf(out, "(%zu more messages: see partrun response %" PRId64 ")\n",
				       left_out, json_number_at(response, "run"));
}

static void append_counters(GString *out, json_t *counters, bool brief)
{
	size_t shown = 0;
	const char *name;
	const json_t *sum;
	json_object_foreach (counters, name, sum) {
		if (brief && shown++ == BRIEF_COUNTERS) {
			g_string_append_printf(out, "(%zu more counters)\n",
					       json_object_size(counters) - BRIEF_COUNTERS);
			return;
		}
		show_text(g_string_append(out, "count: "), name, strlen(name));
		json_append(g_string_append(out, " = "), sum);
		g_string_append_c(out, '\n');
	}
}

static void append_traffic(GString *out, const json_t *response)
{
	const char *status;
	const json_t *count;
	json_object_foreach (json_object_get(response, "statuses"), status, count)
		g_string_append_printf(out, "status %s: %lld\n", status, json_integer_value(count));
	const json_t *latency = json_object_get(response, "latency_ms");
	if (json_is_object(latency))
		g_string_append_printf(out,
				       "latency: p50 %" PRId64 "ms, p90 %" PRId64 "ms, p99 %" PRId64
				       "ms, max %" PRId64 "ms\n",
				       json_number_at(latency, "p50"), json_number_at(latency, "p90"),
				       json_number_at(latency, "p99"), json_number_at(latency, "max"));
}

static void append_dealt(GString *out, const json_t *response)
{
	size_t i;
	const json_t *thread;
	json_array_foreach (json_object_get(response, "dealt"), i, thread) {
		int64_t rows = json_number_at(thread, "rows");
		int64_t bytes = json_number_at(thread, "bytes");
		g_string_append_printf(out, "thread %" PRId64 ": %" PRId64 " row%s, %" PRId64 " byte%s\n",
				       json_number_at(thread, "thread"), rows, show_plural(rows), bytes,
				       show_plural(bytes));
	}
}

void present_response(GString *out, const json_t *response, bool brief)
{
	append_heading(out, response);
	const json_t *failures = json_object_get(response, "failures");
	for (size_t i = 0; i < json_array_size(failures); i++)
		append_failure(out, json_array_get(failures, i));

	size_t after_failures = out->len;
	append_messages(out, response, brief);
	append_counters(out, json_object_get(response, "counters"), brief);
	append_traffic(out, response);
	append_dealt(out, response);
	if (json_array_size(failures) > 0 && out->len > after_failures)
		g_string_insert_c(out, (gssize)after_failures, '\n');
	if (json_text_at(response, "resume"))
		g_string_append_printf(out, "\nTo run what is unfinished:\n%s\n",
				       json_text_at(response, "resume"));
}
