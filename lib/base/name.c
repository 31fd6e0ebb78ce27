#include "base/name.h"

#include <glib.h>
#include <string.h>

char *name_fold(const char *name)
{
	return name && g_utf8_validate(name, -1, NULL) ? g_utf8_casefold(name, -1) : g_strdup(name);
}

bool name_equal(const char *a, const char *b)
{
	for (; g_ascii_tolower(*a) == g_ascii_tolower(*b) && (guchar)*a < 0x80; a++, b++)
		if (!*a)
			return true;
	if (((guchar)*a < 0x80 && (guchar)*b < 0x80) || !g_utf8_validate(a, -1, NULL) ||
	    !g_utf8_validate(b, -1, NULL))
		return strcmp(a, b) == 0;
	g_autofree char *folded_a = g_utf8_casefold(a, -1);
	g_autofree char *folded_b = g_utf8_casefold(b, -1);
	return strcmp(folded_a, folded_b) == 0;
}
