/* Any text as the value of any option. A number stays within its bounds, and a duration reads back. */
#include "support.h"

#include "base/duration.h"
#include "settings/value.h"

static void check_duration(const char *text)
{
	GError *error = NULL;
	int64_t ms, again;
	if (!check_outcome(duration_parse(text, &ms, &error), &error))
		return;
	g_autofree char *written = duration_format(ms);
	g_assert_true(ms >= 0 && duration_parse(written, &again, NULL) && again == ms);
}

static void check_value(const Option *option, const char *text)
{
	GError *error = NULL;
	Value value;
	if (!check_outcome(value_parse(option, text, &value, &error), &error) || !value_is_on(option, &value))
		return;
	if (option->type == TYPE_NUMBER)
		g_assert_true(value.number >= option->least && value.number <= option->most);
	if (option->type == TYPE_DURATION || option->type == TYPE_SIZE || option->type == TYPE_RATE)
		g_assert_cmpint(value.number, >=, 0);
}

void fuzz(Bytes input)
{
	g_autofree char *text = text_of(input);
	check_duration(text);
	for (const Option *option = option_table; option < option_table_end; option++)
		check_value(option, text);
}
