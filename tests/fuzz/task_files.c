/* A task file, in text or JSON, is refused by name or gives tasks whose records read back. The input is also
 * tried as a record, as if the state were damaged. */
#include "support.h"

#include "flow/flow.h"

static void check_record(const Definition *task)
{
	g_autoptr(GString) record = g_string_new(NULL);
	g_autoptr(GString) again = g_string_new(NULL);
	definition_encode(task, record);
	g_auto(Definition) decoded = definition_decode(record->str);
	definition_encode(&decoded, again);
	g_assert_true(g_string_equal(record, again));
}

static void check_damaged(const char *text)
{
	g_autofree char *record = g_strconcat("-", text, NULL);
	*record = '\0';
	g_auto(Definition) task = definition_decode(record);
	check_record(&task);
}

void fuzz(Bytes input)
{
	g_autofree char *text = text_of(input);
	check_damaged(text);
	if (!g_utf8_validate(text, -1, NULL))
		return;
	g_autoptr(GError) error = NULL;
	g_autoptr(Flow) flow = flow_parse(text, "tasks", &error);
	g_assert_true(flow ? !error
			   : error->code == ERROR_INPUT && g_str_has_prefix(error->message, "tasks:"));
	for (guint i = 0; flow && i < flow->tasks->len; i++)
		check_record(flow_task(flow, i));
}
