#include "report/page.h"

#include "base/show.h"

void page_add(Page *page, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	g_string_append_vprintf(page->out, format, arguments);
	va_end(arguments);
}

void page_text(Page *page, const char *text, size_t length)
{
	g_autoptr(GString) shown = g_string_new(NULL);
	for (size_t kept = length; text; kept /= 2) {
		show_text_briefly(g_string_truncate(shown, 0), text, kept);
		g_autofree char *escaped = g_markup_escape_text(shown->str, (gssize)shown->len);
		if (strlen(escaped) <= 2 * length) {
			g_string_append(page->out, escaped);
			return;
		}
	}
}

void page_element(Page *page, int64_t task, size_t length)
{
	g_autofree char *element = timeline_element(page->timeline, task);
	if (element)
		page_text(page, element, length);
	else
		page_add(page, "task %" PRId64, task);
}

bool page_is_of(const Page *page, const char *verb)
{
	return g_strcmp0(page->timeline->run->verb, verb) == 0;
}

int64_t page_count_tasks(const Page *page, TaskState state)
{
	int64_t count = json_number_at(json_object_get(page->response, "tasks"), task_state_name(state));
	return count - (state == TASK_SKIPPED ? json_number_at(page->response, "done_earlier") : 0);
}

Figure figure_count(int64_t count)
{
	Figure digits;
	Figure figure = { 0 };
	int length = g_snprintf(digits.text, sizeof digits.text, "%" PRId64, count);
	for (int from = 0, to = 0; from < length; from++) {
		if (from > (count < 0) && (length - from) % 3 == 0)
			figure.text[to++] = ',';
		figure.text[to++] = digits.text[from];
	}
	return figure;
}

Figure figure_counted(int64_t count, const char *noun)
{
	Figure figure;
	g_snprintf(figure.text, sizeof figure.text, "%s %s%s", figure_count(count).text, noun,
		   show_plural(count));
	return figure;
}

Figure figure_span(int64_t ms)
{
	Figure figure;
	g_autoptr(GString) span = g_string_new(NULL);
	int64_t hours = ms / (G_TIME_SPAN_HOUR / G_TIME_SPAN_MILLISECOND);
	/* Summed over many threads, a span can be longer than show_span counts. */
	if (hours >= 100)
		g_string_printf(span, "%sd%02dh", figure_count(hours / 24).text, (int)(hours % 24));
	else
		show_span(span, ms * G_TIME_SPAN_MILLISECOND);
	g_strlcpy(figure.text, span->str, sizeof figure.text);
	return figure;
}

Figure figure_time(int64_t time)
{
	Figure figure;
	char stamp[TIMESTAMP_SIZE];
	show_timestamp(stamp, time);
	g_snprintf(figure.text, sizeof figure.text, "%.10s %.8s UTC", stamp, strchr(stamp, 'T') + 1);
	return figure;
}

double percent_of(int64_t part, int64_t whole)
{
	return whole > 0 ? CLAMP(100 * (double)part / (double)whole, 0, 100) : 0;
}

void page_bar(Page *page, const char *class, int64_t from, int64_t to, int64_t whole)
{
	page_add(page,
		 "<td class=bar><svg aria-hidden=true><rect class=%s x=%.2f%% width=%.2f%% height=100%% />"
		 "</svg></td>",
		 class, percent_of(from, whole), MAX(percent_of(to - from, whole), 0.3));
}
