#include "work/media.h"

#include <string.h>

#define CONTENT_TYPE "Content-Type:"
#define BLANKS " \t\r\n"
#define CHARSET_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-_.:"

enum {
	LONGEST_DECLARATION = 200,
};

const char *media_given(const Options *options)
{
	for (guint i = 0; i < options->headers->len; i++)
		if (g_ascii_strncasecmp(options->headers->pdata[i], CONTENT_TYPE, strlen(CONTENT_TYPE)) == 0)
			return options->headers->pdata[i];
	return NULL;
}

const char *media_guess(const char *text)
{
	text += strspn(text, BLANKS);
	char after = *text ? text[1 + strspn(text + 1, BLANKS)] : '\0';
	if (*text == '[' || *text == '"' || (*text == '{' && (after == '"' || after == '}')))
		return CONTENT_TYPE " application/json";
	if (*text == '<')
		return CONTENT_TYPE " application/xml";
	size_t name = strspn(text, HTTP_TOKEN "[]");
	return name > 0 && text[name] == '=' ? CONTENT_TYPE " application/x-www-form-urlencoded"
					     : CONTENT_TYPE " text/plain; charset=utf-8";
}

bool media_is_textual(const char *type)
{
	static const char *const patterns[] = { "text/*", "multipart/*", "*json*", "*xml",     "*urlencoded",
						"*yaml",  "*graphql",    "*sql",   "*sparql*", "*script",
						"*csv",   "*{*",         NULL };
	const char *value = type + strlen(CONTENT_TYPE);
	g_autofree char *name = g_strstrip(g_ascii_strdown(value, (gssize)strcspn(value, ";")));
	const char *const *pattern = patterns;
	while (*pattern && !g_pattern_match_simple(*pattern, name))
		pattern++;
	return *pattern != NULL;
}

Context media_context(const char *type)
{
	return strcasestr(type, "json")                                 ? CONTEXT_JSON
	       : strcasestr(type, "urlencoded")                         ? CONTEXT_FORM
	       : strcasestr(type, "xml")                                ? CONTEXT_XML
	       : strcasestr(type, "/csv") || strcasestr(type, "/x-csv") ? CONTEXT_CSV
									: CONTEXT_TEXT;
}

static char *value_of(const char *text, const char *name)
{
	const char *at = strcasestr(text, name);
	if (!at)
		return NULL;
	at += strlen(name);
	at += strspn(at, BLANKS "=\"'");
	size_t length = strspn(at, CHARSET_CHARACTERS);
	return length ? g_strndup(at, length) : NULL;
}

char *media_charset(const char *type, const char *bytes, size_t size)
{
	/* Each of its parts has its own. */
	if (type && strcasestr(type, "multipart/"))
		return NULL;
	char *named = type ? value_of(type, "charset=") : NULL;
	g_autofree char *start = g_strndup(bytes, MIN(size, LONGEST_DECLARATION));
	if (named || !g_str_has_prefix(start, "<?xml "))
		return named;
	start[strcspn(start, ">")] = '\0';
	return value_of(start, "encoding");
}
