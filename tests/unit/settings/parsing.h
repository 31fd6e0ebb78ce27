/* Command lines for tests, written as in a shell, from the verb on. */
#pragma once

#include "settings/verb.h"

#include "../base/sandbox.h"

#include <string.h>

static inline Options *try_parse(const char *line, GError **error)
{
	g_auto(GStrv) words = NULL;
	assert_true(g_shell_parse_argv(line, NULL, &words, NULL));
	Verb verb;
	return verb_from_name(words[0], &verb, error) ? options_parse(verb, words + 1, error) : NULL;
}

static inline Options *parse(const char *line)
{
	g_autoptr(GError) error = NULL;
	Options *options = try_parse(line, &error);
	if (!options) {
		fail_msg("%s: %s", line, error->message);
		abort();
	}
	return options;
}

static inline void assert_refused(const char *line, const char *cause)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Options) options = try_parse(line, &error);
	if (options || error->code != ERROR_INPUT || !strstr(error->message, cause))
		fail_msg("%s: wanted \"%s\", got: %s", line, cause, options ? "no error" : error->message);
}

static inline void assert_cited(const Options *options, const char *key, const char *expected)
{
	g_autofree char *citation = options_cite(options, key);
	assert_string_equal(citation, expected);
}
