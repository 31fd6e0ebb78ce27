/* The response's counters, and its count of each HTTP status. */
#include "report/page.h"

enum {
	COUNTERS_SHOWN = 100,
	NAME_LENGTH = 100,
};

static void write_counters(Page *page, const char *prefix, json_t *counters)
{
	size_t shown = 0;
	const char *name;
	const json_t *sum;
	json_object_foreach (counters, name, sum) {
		if (shown++ == COUNTERS_SHOWN) {
			page_add(page, "<tr><td class=note colspan=2>and %zu more\n",
				 json_object_size(counters) - COUNTERS_SHOWN);
			return;
		}
		page_add(page, "<tr><td class=text>%s", prefix);
		page_text(page, name, NAME_LENGTH);
		if (json_is_integer(sum))
			page_add(page, "<td class=n>%s\n", figure_count(json_integer_value(sum)).text);
		else
			page_add(page, "<td class=n>%.15g\n", json_number_value(sum));
	}
}

void counters_write(Page *page)
{
	json_t *counters = json_object_get(page->response, "counters");
	json_t *statuses = json_object_get(page->response, "statuses");
	if (json_object_size(counters) + json_object_size(statuses) == 0)
		return;
	page_add(page, "<section id=counters><h2>Counters</h2><table>\n");
	write_counters(page, "HTTP status ", statuses);
	write_counters(page, "", counters);
	page_add(page, "</table></section>\n");
}
