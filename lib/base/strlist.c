#include "base/strlist.h"

void strlist_add_all(GString *list, char *const *texts)
{
	for (; texts && *texts; texts++)
		strlist_add(list, *texts);
}

char **strlist_split(const char *strings, size_t size)
{
	GPtrArray *copies = g_ptr_array_new();
	for (size_t at = 0; at < size; at += strlen(strings + at) + 1)
		g_ptr_array_add(copies, g_strdup(strings + at));
	g_ptr_array_add(copies, NULL);
	return (char **)g_ptr_array_free(copies, FALSE);
}
