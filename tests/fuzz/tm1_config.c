/* TM1's config.ini: a section gives its heading first, and a value changes only at a per cent sign. */
#include "support.h"

#include "tm1/python_ini.h"

static bool visit(const IniEntry *entry, void *context, GError **unused G_GNUC_UNUSED)
{
	bool *is_open = context;
	g_assert_true(*is_open == (entry->key != NULL));
	*is_open = true;
	if (!entry->key)
		return true;
	GError *error = NULL;
	g_autofree char *value = python_ini_interpolate(entry->value, &error);
	if (check_outcome(value, &error) && !strchr(entry->value, '%'))
		g_assert_cmpstr(value, ==, entry->value);
	return true;
}

void fuzz(Bytes input)
{
	bool is_open = false;
	GError *error = NULL;
	check_outcome(python_ini_read(path_of(input), "prod", visit, &is_open, &error), &error);
}
