#include "flow/words.h"

#include <string.h>

static bool is_operator(const char *written, size_t length)
{
	static const char *const operators[] = { "|", "||", "&", "&&", ";", "<", ">", ">>", "2>", "2>&1" };
	for (size_t i = 0; i < G_N_ELEMENTS(operators); i++)
		if (strlen(operators[i]) == length && memcmp(operators[i], written, length) == 0)
			return true;
	return false;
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
		if (of == WORDS_OF_COMMAND && is_operator(start, (size_t)(at - start))) {
			error_set(error, ERROR_INPUT,
				  "it runs with no shell, so %s would be an argument: use \"shell\" in place "
				  "of "
				  "\"command\", or quote it",
				  word->str);
			return NULL;
		}
		g_ptr_array_add(words, g_strndup(word->str, word->len));
	}
}
