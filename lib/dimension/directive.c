#include "dimension/directive.h"

#include <string.h>

/* What follows the word at the start of the line, which may be in quotes; or NULL if it starts otherwise. */
static const char *after_word(Span line, const char *word)
{
	const char *at = span_trim(line).text, *end = line.text + line.length;
	at += at < end && *at == '"';
	size_t length = strlen(word);
	return (size_t)(end - at) > length && g_ascii_strncasecmp(at, word, length) == 0 ? at + length : NULL;
}

char directive_separator(Span line)
{
	const char *named = after_word(line, "sep=");
	if (!named || g_ascii_isalnum(*named) || (guchar)*named >= 0x80 || strchr("\"\r\n", *named))
		return '\0';
	/* A sheet that was saved again has empty cells here. */
	for (const char *at = named; at < line.text + line.length; at++)
		if (*at != *named && !strchr("\" \r\n" USUAL_SEPARATORS, *at))
			return '\0';
	return *named;
}

bool directive_is_type(Span line)
{
	const char *name = after_word(line, "#TYPE ");
	return name && memcmp(name - strlen("TYPE "), "TYPE", strlen("TYPE")) == 0;
}
