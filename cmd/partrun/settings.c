#include "verbs.h"

#include "present/sheet.h"
#include "settings/listing.h"

enum {
	KEY_WIDTH = 18,
	VALUE_WIDTH = 12,
};

static void print_as_json(const GPtrArray *settings)
{
	g_autoptr(json_t) all = json_object();
	for (guint i = 0; i < settings->len; i++) {
		const SettingValue *setting = g_ptr_array_index(settings, i);
		json_object_set_new(all, setting->key,
				    json_pack("{ss ss}", "value", setting->value, "origin", setting->origin));
	}
	print_json(all);
}

static void print_as_text(const GPtrArray *settings)
{
	Sheet sheet = sheet_open(false, "KEY                 VALUE         ORIGIN");
	for (guint i = 0; i < settings->len; i++) {
		const SettingValue *setting = g_ptr_array_index(settings, i);
		sheet_add_text(&sheet, setting->key, KEY_WIDTH);
		sheet_add_text(&sheet, setting->value, VALUE_WIDTH);
		sheet_add_text(&sheet, setting->origin, 0);
		sheet_put_line(&sheet);
	}
	sheet_close(&sheet);
}

int verb_settings(Options *options, GError **error G_GNUC_UNUSED)
{
	g_autoptr(GPtrArray) settings = options_list(options);
	(options->json ? print_as_json : print_as_text)(settings);
	return EXIT_SUCCESS;
}
