#include "work/escape.h"

#include "base/json.h"

#include <string.h>

static bool refuse_bytes(const char *place, GError **error)
{
	return error_set(error, ERROR_INPUT, "a value is not UTF-8, so %s cannot hold it", place);
}

static bool ends_in_dot_segment(const char *url, const char *rest)
{
	const char *segment = strrchr(url, '/');
	size_t dots_after = strspn(rest, ".");
	return segment && !strpbrk(url, "?#") && strchr("/?#", rest[dots_after]) &&
	       strspn(segment + 1, ".") == strlen(segment + 1) && strlen(segment + 1) + dots_after - 1 < 2;
}

bool escape_for_url(GString *out, const char *value, const char *rest, GError **error)
{
	const char *scheme_end = strstr(out->str, "://");
	bool in_authority = !strpbrk(scheme_end ? scheme_end + strlen("://") : out->str, "/?#");
	bool in_host = in_authority && !memchr(rest, '@', strcspn(rest, "/?#"));
	g_string_append_uri_escaped(out, value, in_host ? ":[]" : NULL, false);
	return in_authority || !ends_in_dot_segment(out->str, rest) ||
	       error_set(error, ERROR_INPUT, "\"%s\" would lead to another path than the URL's", value);
}

bool escape_for_header(GString *out, const char *value, const char *rest G_GNUC_UNUSED,
		       GError **error G_GNUC_UNUSED)
{
	for (; *value; value++) {
		if (g_ascii_iscntrl(*value) && *value != '\t')
			g_string_append_printf(out, "%%%02X", (unsigned)*value);
		else
			g_string_append_c(out, *value);
	}
	return true;
}

bool escape_crosses_json_quote(const char *json, size_t length)
{
	bool inside = false;
	for (size_t at = 0; (at += strcspn(json + at, "\"\\")) < length; at++) {
		if (json[at] == '"')
			inside = !inside;
		else if (at + 1 < length)
			at++;
	}
	return inside;
}

static bool is_json_number(const char *text)
{
	if (text[strspn(text, G_CSET_DIGITS "+-.eE")])
		return false;
	g_autoptr(json_t) number = json_loads(text, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
	return number != NULL;
}

bool escape_for_json(GString *out, const char *value, const char *rest G_GNUC_UNUSED, GError **error)
{
	if (!g_utf8_validate(value, -1, NULL))
		return refuse_bytes("JSON", error);
	if (escape_crosses_json_quote(out->str, out->len) || is_json_number(value))
		json_append_escaped(out, value, strlen(value));
	else
		json_append_string(out, value);
	return true;
}

bool escape_for_form(GString *out, const char *value, const char *rest G_GNUC_UNUSED,
		     GError **error G_GNUC_UNUSED)
{
	g_string_append_uri_escaped(out, value, NULL, false);
	return true;
}

bool escape_for_xml(GString *out, const char *value, const char *rest G_GNUC_UNUSED, GError **error)
{
	if (!g_utf8_validate(value, -1, NULL))
		return refuse_bytes("XML", error);
	g_autofree char *escaped = g_markup_escape_text(value, -1);
	g_string_append(out, escaped);
	return true;
}

#define CSV_BORDERS ",;\t\r\n"

/* A quote opens a cell only where one may start, or goes on with one that a quote seemed to close. */
static bool ends_in_quotes(const char *csv)
{
	bool inside = false;
	const char *closed = NULL;
	for (const char *at = csv; (at = strchr(at, '"')); at++) {
		bool opens = !inside && (at == csv || at - 1 == closed || strchr(CSV_BORDERS "|= ", at[-1]));
		closed = inside ? at : NULL;
		inside = opens;
	}
	return inside;
}

bool escape_for_csv(GString *out, const char *value, const char *rest, GError **error)
{
	const char *quote = !strpbrk(value, CSV_BORDERS "\"") || ends_in_quotes(out->str) ? "" : "\"";
	bool is_cell =
		(out->len == 0 || strchr(CSV_BORDERS, out->str[out->len - 1])) && strchr(CSV_BORDERS, *rest);
	if (*quote && !is_cell)
		return error_set(error, ERROR_INPUT,
				 "a value has a separator or a quote in it: put quotes around its cell in "
				 "the CSV body");
	g_auto(GStrv) parts = g_strsplit(value, "\"", -1);
	g_autofree char *doubled = g_strjoinv("\"\"", parts);
	g_string_append_printf(out, "%s%s%s", quote, doubled, quote);
	return true;
}

void escape_add_spellings(GHashTable *set, const char *value)
{
	g_hash_table_add(set, g_strdup(value));
	g_hash_table_add(set, g_uri_escape_string(value, NULL, false));
	GString *header = g_string_new(NULL);
	escape_for_header(header, value, "", NULL);
	g_hash_table_add(set, g_string_free(header, false));
	if (!g_utf8_validate(value, -1, NULL))
		return;
	g_hash_table_add(set, g_markup_escape_text(value, -1));
	GString *json = g_string_new(NULL);
	json_append_escaped(json, value, strlen(value));
	g_hash_table_add(set, g_string_free(json, false));
}
