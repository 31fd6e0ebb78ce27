#include "base/json.h"

#include "base/show.h"

#include <string.h>

json_t *json_from_bytes(const char *bytes, size_t size)
{
	if (g_utf8_validate(bytes, (gssize)size, NULL))
		return json_stringn_nocheck(bytes, size);
	g_autofree char *valid = g_utf8_make_valid(bytes, (gssize)size);
	return json_string_nocheck(valid);
}

json_t *json_from_text(const char *text)
{
	return text ? json_from_bytes(text, strlen(text)) : json_null();
}

json_t *json_from_time(gint64 ms)
{
	char text[TIMESTAMP_SIZE];
	return ms ? json_string_nocheck(show_timestamp(text, ms)) : json_null();
}

const char *json_text_at(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

gint64 json_number_at(const json_t *object, const char *key)
{
	return json_integer_value(json_object_get(object, key));
}

static int append_piece(const char *bytes, size_t size, void *out)
{
	show_json(out, bytes, size);
	return 0;
}

void json_append(GString *out, const json_t *value)
{
	/* Fifteen digits are all that a double keeps of a decimal number, so 0.1 stays 0.1. */
	json_dump_callback(value, append_piece, out, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
}

bool json_append_string(GString *out, const char *text)
{
	if (!g_utf8_validate(text, -1, NULL))
		return false;
	json_append_escaped(g_string_append_c(out, '"'), text, strlen(text));
	g_string_append_c(out, '"');
	return true;
}

void json_append_text(GString *out, const char *text)
{
	if (json_append_string(out, text))
		return;
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	json_append_string(out, valid);
}

/* Jansson takes only whole strings, and a body may be larger than memory. */
void json_append_escaped(GString *out, const char *bytes, size_t size)
{
	for (const char *end = bytes + size; bytes < end; bytes++) {
		const char *plain = bytes;
		while (bytes < end && (guchar)*bytes >= ' ' && *bytes != '"' && *bytes != '\\')
			bytes++;
		g_string_append_len(out, plain, bytes - plain);
		if (bytes == end)
			return;
		if ((guchar)*bytes >= ' ' || *bytes == '\n')
			g_string_append_len(out, (const char[]){ '\\', *bytes == '\n' ? 'n' : *bytes }, 2);
		else
			g_string_append_printf(out, "\\u%04x", (unsigned)*bytes);
	}
}
