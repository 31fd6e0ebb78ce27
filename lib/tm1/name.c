#include "tm1/name.h"

bool tm1_name_equal(const char *first, const char *second)
{
	g_autofree char *one = tm1_name_fold(first);
	g_autofree char *other = tm1_name_fold(second);
	return g_str_equal(one, other);
}

void tm1_name_append_path(GString *path, const char *collection, const char *name)
{
	g_auto(GStrv) parts = g_strsplit(name, "'", -1);
	g_autofree char *doubled = g_strjoinv("''", parts);
	g_string_append_printf(path, "/%s('", collection);
	g_string_append(g_string_append_uri_escaped(path, doubled, "'", FALSE), "')");
}
