#include "work/excerpt.h"

#include <glib.h>
#include <string.h>

enum {
	EXCERPT_BYTES = 100,
};

char *excerpt_new(const char *text)
{
	size_t size = strnlen(text, EXCERPT_BYTES);
	g_autofree char *valid = g_utf8_make_valid(text, (gssize)size);
	GString *excerpt = g_string_new(NULL);
	for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
		gunichar character = g_utf8_get_char(at);
		if (g_unichar_iscntrl(character))
			g_string_append_printf(excerpt, "\\x%02x", character);
		else
			g_string_append_unichar(excerpt, character);
	}
	if (text[size])
		g_string_append(excerpt, "...");
	return g_string_free(excerpt, FALSE);
}
