#include "work/members.h"

#include "base/show.h"

#include <jansson.h>
#include <string.h>

/* Jansson holds a number as a double or in 64 bits, so it only checks the text and finds where each value
 * ends. Reading integers as reals lets it pass those of any length. */
enum {
	DECODE = JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES,
};

static bool check_is_object(const char *json, GError **error)
{
	json_error_t fault;
	json_auto_t *root = json_loads(json, DECODE, &fault);
	if (!root) {
		g_autofree char *cause = show_excerpt(json_error_code(&fault) == json_error_null_character
							      ? "\\u0000 cannot be passed to a process"
							      : fault.text);
		return error_set(error, ERROR_INPUT, "line %d, column %d: %s", fault.line, fault.column,
				 cause);
	}
	return json_is_object(root) ||
	       error_set(error, ERROR_INPUT, "the JSON must be an object, such as {\"year\": 2026}");
}

static char *without_white_space(const char *json)
{
	GString *compact = g_string_new(NULL);
	bool in_string = false;
	for (const char *at = json; *at; at++) {
		if (*at == '"')
			in_string = !in_string;
		else if (*at == '\\')
			g_string_append_c(compact, *at++);
		if (in_string || !g_ascii_isspace(*at))
			g_string_append_c(compact, *at);
	}
	return g_string_free(compact, FALSE);
}

/* Reads the valid value at *at as a Member's text, and moves to the punctuation after it. */
static char *take_text(const char **at)
{
	json_error_t end;
	json_auto_t *value = json_loads(*at, DECODE | JSON_DISABLE_EOF_CHECK, &end);
	char *text = json_is_string(value) ? g_strdup(json_string_value(value))
					   : g_strndup(*at, (gsize)end.position);
	*at += end.position;
	return text;
}

static void member_free(gpointer data)
{
	Member *member = data;
	g_free(member->name);
	g_free(member->json);
	g_free(member->text);
	g_free(member);
}

GPtrArray *members_parse(const char *json, GError **error)
{
	if (!check_is_object(json, error))
		return NULL;
	g_autofree char *compact = without_white_space(json);
	GPtrArray *members = g_ptr_array_new_with_free_func(member_free);
	for (const char *at = compact + 1; *at == '"'; at++) {
		Member *member = g_new(Member, 1);
		member->name = take_text(&at);
		const char *value = ++at;
		member->text = take_text(&at);
		member->json = g_strndup(value, (gsize)(at - value));
		g_ptr_array_add(members, member);
	}
	return members;
}
