/* A value from a settings file stands in that file as it is. */
#include "support.h"

#include "settings/ini.h"

static bool visit(const IniEntry *entry, void *text, GError **error G_GNUC_UNUSED)
{
	g_assert_true(entry->key ? entry->value != NULL : entry->section != NULL);
	g_auto(GStrv) lines = g_strsplit(entry->key ? entry->value : "", "\n", -1);
	for (char **line = lines; *line; line++)
		g_assert_nonnull(strstr(text, *line));
	return true;
}

void fuzz(Bytes input)
{
	const char *path = path_of(input);
	g_autofree char *text = ini_read_text(path, NULL);
	GError *error = NULL;
	check_outcome(ini_read(path, visit, text, &error), &error);
}
