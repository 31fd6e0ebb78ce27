/* What the tasks reported: the response's messages. */
#include "present/response.h"
#include "report/look.h"

/* Each limit holds for each severity, so chatter cannot crowd out an error. */
enum {
	MESSAGES_UNFOLDED = 8,
	MESSAGES_SHOWN = 100,
	TEXT_LENGTH = 300,
	ELEMENT_LENGTH = 32,
};

/* A share is told by its thread, and would only repeat itself on every line. */
static void write_source(Page *page, const json_t *message)
{
	const json_t *elements = page_is_of(page, "run") ? NULL : json_object_get(message, "elements");
	const json_t *threads = json_object_get(message, "threads");
	size_t count = json_array_size(elements);
	for (size_t i = 0; i < count; i++) {
		page_add(page, i ? ", " : "on ");
		page_text(page, json_string_value(json_array_get(elements, i)), ELEMENT_LENGTH);
	}
	if (count > 0 && json_number_at(message, "count") > (int64_t)count)
		page_add(page, ", …");
	if (json_array_size(threads) > 0)
		present_threads(g_string_append(page->out, count ? " · " : ""), threads);
}

static void write_message(Page *page, const json_t *message, const char *severity)
{
	page_add(page, "<tr><td class=word>");
	look_mark(page, look_of_word(severity));
	page_add(page, "%s<td class=text><bdi>", severity);
	page_text(page, json_text_at(message, "text"), TEXT_LENGTH);
	page_add(page, "</bdi> <small>");
	write_source(page, message);
	page_add(page, "</small><td class=n>");
	if (json_number_at(message, "count") > 1)
		page_add(page, "%s×", figure_count(json_number_at(message, "count")).text);
	page_add(page, "\n");
}

static void write_severity(Page *page, const json_t *messages, const char *severity)
{
	g_autoptr(GPtrArray) own = g_ptr_array_new();
	for (size_t i = 0; i < json_array_size(messages); i++)
		if (g_strcmp0(json_text_at(json_array_get(messages, i), "severity"), severity) == 0)
			g_ptr_array_add(own, json_array_get(messages, i));
	if (own->len == 0)
		return;

	guint shown = MIN(own->len, MESSAGES_SHOWN);
	page_add(page, "<table>\n");
	for (guint i = 0; i < shown; i++) {
		if (i == MESSAGES_UNFOLDED)
			page_add(page, "</table><details><summary>%u more of severity %s</summary><table>\n",
				 shown - i, severity);
		write_message(page, own->pdata[i], severity);
	}
	page_add(page, "</table>%s\n", shown > MESSAGES_UNFOLDED ? "</details>" : "");
	if (own->len > shown)
		page_add(page,
			 "<p class=note>Not listed here: %s of severity %s, which <code>partrun response "
			 "%" PRId64 "</code> prints.</p>\n",
			 figure_counted(own->len - shown, "more message").text, severity,
			 page->timeline->run->id);
}

void messages_write(Page *page)
{
	const json_t *messages = json_object_get(page->response, "messages");
	if (json_array_size(messages) == 0)
		return;
	page_add(page, "<section id=messages><h2>Messages</h2>\n");
	write_severity(page, messages, "error");
	write_severity(page, messages, "warning");
	write_severity(page, messages, "info");
	page_add(page, "</section>\n");
}
