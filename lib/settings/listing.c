#include "settings/listing.h"

#include "settings/assignments.h"

#include <inttypes.h>

static void setting_value_free(void *data)
{
	SettingValue *setting = data;
	g_free(setting->key);
	g_free(setting->value);
	g_free(setting->origin);
	g_free(setting);
}

static SettingValue *setting_value_new(const Options *options, const Option *option)
{
	const Assignment *said = assignments_get(options->assignments, option->name);
	g_autofree char *count = NULL;
	/* Whichever of the two was given decides both. */
	if (g_str_equal(option->name, "children") || g_str_equal(option->name, "threads")) {
		const Assignment *threads = assignments_get_on(options->assignments, "threads");
		said = threads ? threads : assignments_get(options->assignments, "children");
		count = g_strdup_printf("%" PRId64, G_STRUCT_MEMBER(int64_t, options, option->field));
	}
	const char *value = count ? count : said ? said->text : "off";
	if (said && option->type == TYPE_SWITCH)
		value = said->value.number ? "yes" : "no";
	SettingValue *setting = g_new(SettingValue, 1);
	setting->key = option_key(option);
	setting->value = g_utf8_make_valid(value, -1);
	setting->origin = g_utf8_make_valid(said ? said->place.origin : ORIGIN_PRESET, -1);
	return setting;
}

GPtrArray *options_list(const Options *options)
{
	GPtrArray *list = g_ptr_array_new_with_free_func(setting_value_free);
	for (const Option *option = option_table; option < option_table_end; option++)
		if (option->flags & SETTING)
			g_ptr_array_add(list, setting_value_new(options, option));
	return list;
}

char *options_cite(const Options *options, const char *key)
{
	const Option *option = option_find(key);
	g_assert(option);
	SettingValue *setting = setting_value_new(options, option);
	const char *link = g_str_equal(setting->origin, ORIGIN_PRESET)         ? "by"
			   : g_str_equal(setting->origin, ORIGIN_COMMAND_LINE) ? "from the"
									       : "from";
	char *citation =
		g_strdup_printf("%s = %s, %s %s", setting->key, setting->value, link, setting->origin);
	setting_value_free(setting);
	return citation;
}
