#include "flow/words.h"

#include "base/show.h"

#include <string.h>

/* As it is written, so not if it begins with a quote. A redirection may have a descriptor's number first. */
static bool begins_with_operator(const char *word, const char *end)
{
	const char *at = word + (end - word > 1 && g_ascii_isdigit(*word));
	return strchr(at == word ? "|&;<>" : "<>", *at) != NULL;
}

/* Moves *at to the end of the word. */
static bool read_word(const char **at, const char *end, GString *word, GError **error)
{
	while (*at < end && !g_ascii_isspace(**at)) {
		char first = *(*at)++;
		if (first != '"' && first != '\'') {
			g_string_append_c(word, first);
			continue;
		}
		const char *close = memchr(*at, first, (size_t)(end - *at));
		if (!close)
			return error_set(
				error, ERROR_INPUT,
				"a quote (%c) is not closed (a backslash does not escape one: put it "
				"between quotes of the other kind)",
				first);
		g_string_append_len(word, *at, close - *at);
		*at = close + 1;
	}
	return true;
}

GPtrArray *words_split(const char *text, size_t length, WordsOf of, GError **error)
{
	g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GString) word = g_string_new(NULL);
	for (const char *at = text, *end = text + length;;) {
		while (at < end && g_ascii_isspace(*at))
			at++;
		const char *start = at;
		if (at == end || (of == WORDS_OF_TASK && *at == '#'))
			return g_steal_pointer(&words);
		if (!read_word(&at, end, g_string_truncate(word, 0), error))
			return NULL;
		if (of == WORDS_OF_COMMAND && begins_with_operator(start, at)) {
			g_autofree char *shown = show_excerpt(word->str);
			error_set(error, ERROR_INPUT,
				  "it runs with no shell, so %s would be an argument: write shell= in place "
				  "of command=, or quote it",
				  shown);
			return NULL;
		}
		g_ptr_array_add(words, g_strndup(word->str, word->len));
	}
}
