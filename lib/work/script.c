#include "work/script.h"

#include <regex.h>
#include <string.h>

/* How a script may come by arguments where `reads` does not see it. Quotes mean nothing in a here-document.
 */
#define READS_THE_REST                                                                                       \
	"\\b(shift|getopts|eval|trap|source|argv|BASH_ARGV)\\b|\\bfor\\s+\\w+\\s*(;|\n|do\\b)|(^|[;&|\n]|"   \
	"then|do)\\s*\\.\\s|<<[^<]"
/* How it may give itself a $1, or do without. */
#define NEEDS_NO_ARGUMENT "\\(\\s*\\)|\\b(function|set|source)\\s|<<|\\$\\{1:?[-+]"

static bool is_empty_function_body(const char *script, const Placeholder *found)
{
	const char *before = found->start;
	while (before > script && before[-1] == ' ')
		before--;
	return found->kind == PLACEHOLDER_ELEMENT && before - script >= 2 &&
	       g_str_has_prefix(before - 2, "()");
}

bool script_check(const Glossary *glossary, const char *origin, const char *script, unsigned kinds,
		  GError **error)
{
	if (!glossary->scope->options->placeholders)
		return true;
	Placeholder found;
	for (const char *rest = script; placeholder_find(glossary, script, rest, &found);
	     rest = found.start + 1) {
		if (!(found.kind & kinds) || is_empty_function_body(script, &found))
			continue;
		g_autofree char *advice = placeholder_script_advice(glossary, &found);
		return error_set(
			error, ERROR_INPUT,
			"%s: %.*s is not replaced in a script, where a value could become code: %s (if it is "
			"no placeholder, add --no-placeholders)",
			origin, found.length, found.start, advice);
	}
	return true;
}

/* Whether the script reads $X or ${X...} for an X in `names`, other than in single quotes, as awk's $0 is. */
static bool reads(const char *script, const char *names)
{
	char quote = '\0';
	g_autoptr(GString) outer = g_string_new(NULL); /* the quote around each open parenthesis */
	for (const char *at = script; *at; at++) {
		if (*at == quote) {
			quote = '\0';
		} else if (quote == '\'') {
			continue;
		} else if (*at == '\\' && at[1]) {
			at++;
		} else if (!quote && (*at == '\'' || *at == '"')) {
			quote = *at;
		} else if (*at == '(' && (!quote || at[-1] == '$')) {
			g_string_append_c(outer, quote);
			quote = '\0';
		} else if (*at == ')' && !quote && outer->len > 0) {
			quote = outer->str[outer->len - 1];
			g_string_truncate(outer, outer->len - 1);
		} else if (!quote && *at == '#' && (at == script || g_ascii_isspace(at[-1]))) {
			at += strcspn(at, "\n") - 1;
		} else if (*at == '$' && strspn(at + (at[1] == '{' ? 2 : 1), names) > 0) {
			return true;
		}
	}
	return false;
}

static bool matches(const char *script, const char *pattern)
{
	regex_t compiled;
	if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0)
		g_error("cannot compile %s", pattern);
	bool is_match = regexec(&compiled, script, 0, NULL, 0) == 0;
	regfree(&compiled);
	return is_match;
}

bool script_check_batch(const Options *options, const char *origin, const char *script, GError **error)
{
	if (options->batch <= 1)
		return true;
	bool reads_one = (reads(script, "1") && !reads(script, "0")) ||
			 matches(script, "\\$(PARTRUN_ELEMENT\\b|\\{PARTRUN_ELEMENT\\})");
	return !reads_one || reads(script, "23456789@*#!") || matches(script, READS_THE_REST) ||
	       error_set(error, ERROR_INPUT,
			 "%s: the script reads only one element, and with -n a task has several: use \"$@\"",
			 origin);
}

bool script_check_share(const Options *options, const char *script, GError **error)
{
	return options->verb != VERB_RUN || !reads(script, "1") || matches(script, NEEDS_NO_ARGUMENT) ||
	       error_set(error, ERROR_INPUT,
			 "--shell: under `run` a script has no $1: read its share from standard input, or "
			 "use `each`");
}

Zero script_choose_zero(const char *script, size_t count)
{
	if (strstr(script, "\"$0\" \"$@\"") || strstr(script, "$0 $@") || strstr(script, "$0 $*"))
		return ZERO_NOTHING;
	if (count == 1)
		return strstr(script, "$0") || strstr(script, "${0") ? ZERO_ELEMENT : ZERO_NAME;
	if (!reads(script, "0"))
		return ZERO_NAME;
	/* Counting from $0, a tuple of two ends at $1: a script that reads $2 or "$@" counts from $1. */
	static const char positions[] = "0123456789@*";
	return count == 0 || reads(script, positions + MIN(count, 10)) ? ZERO_UNKNOWN : ZERO_NOTHING;
}
