#include "settings/command_line.h"

#include "settings/assignments.h"
#include "settings/habits.h"
#include "settings/verb.h"

#include <string.h>

typedef struct {
	Options *options;
	char *const *next;
} Reader;

static const Place typed = { .layer = LAYER_COMMAND_LINE, .origin = ORIGIN_COMMAND_LINE };

static bool refuse_unknown(Verb verb, const char *spelt, GError **error)
{
	const char *advice = habit_option_advice(verb, spelt);
	if (advice)
		return error_set(error, ERROR_INPUT, "unknown option %s: %s", spelt, advice);
	const char *name = spelt + strspn(spelt, "-");
	bool negated = g_str_has_prefix(name, "no-");
	const Option *nearest = option_nearest(negated ? name + 3 : name, verb, 0);
	if (nearest)
		return error_set(error, ERROR_INPUT, "unknown option %s (did you mean --%s%s?)", spelt,
				 negated ? "no-" : "", nearest->name);
	return error_set(error, ERROR_INPUT, "unknown option %s (see partrun %s --help)", spelt,
			 verb_name(verb));
}

static bool check_verb_takes(Verb verb, const Option *option, const char *spelt, GError **error)
{
	if (option_is_for(option, verb))
		return true;
	if (habit_option_advice(verb, spelt))
		return refuse_unknown(verb, spelt, error);
	g_autoptr(GString) takers = g_string_new(NULL);
	for (Verb other = 0; other < VERB_COUNT; other++)
		if (option->verbs & VERB_BIT(other))
			g_string_append_printf(takers, "%s%s", takers->len ? ", " : "", verb_name(other));
	if (verb == VERB_RESUME && !(option->flags & UNSAVED))
		return error_set(
			error, ERROR_INPUT,
			"resume does not take %s: it is part of the run's definition, which a resume keeps",
			spelt);
	if (verb == VERB_PIPE && (strstr(option->name, "retr") || g_str_equal(option->name, "once")))
		return error_set(error, ERROR_INPUT, "pipe does not take %s: a stream cannot be replayed",
				 spelt);
	return error_set(error, ERROR_INPUT, "%s does not take %s, which is an option of: %s",
			 verb_name(verb), spelt, takers->str);
}

/* The last of two numbers may win, but a second script or list would silently drop the first. */
static bool is_lossy_repeat(const Assignments *assignments, const Option *option)
{
	const Assignment *earlier = assignments_get(assignments, option->name);
	return earlier && earlier->place.layer == LAYER_COMMAND_LINE && option->group != GROUP_DIMENSION &&
	       (option->type == TYPE_TEXT || option->type == TYPE_NAME || option->type == TYPE_CODES);
}

static bool assign(Options *options, const Option *option, const char *spelt, const char *text,
		   GError **error)
{
	if (is_lossy_repeat(options->assignments, option))
		return error_set(error, ERROR_INPUT, "%s is given twice, and takes one value", spelt);
	if (assignments_add(options->assignments, option, text, typed, error))
		return true;
	g_prefix_error(error, "%s: ", spelt);
	return false;
}

/* As when the value was an empty variable. An element such as -0 or -n is no slip. */
static bool is_next_option(const Option *option, const char *word)
{
	if (g_str_has_prefix(word, "--"))
		return !word[2] || option_find(word + 2);
	return option->group != GROUP_DIMENSION && word[0] == '-' && g_ascii_isalpha(word[1]) && !word[2] &&
	       option_find_letter(word[1]);
}

/* `attached` is the value that the option's own word holds, or NULL. */
static bool take(Reader *reader, const Option *option, const char *spelt, const char *attached,
		 GError **error)
{
	if (!check_verb_takes(reader->options->verb, option, spelt, error))
		return false;
	if (attached || option->type == TYPE_SWITCH)
		return assign(reader->options, option, spelt, attached ? attached : "yes", error);
	const char *word = *reader->next;
	if (!word)
		return error_set(error, ERROR_INPUT, "%s needs a value: %s %s", spelt, spelt,
				 option->argument);
	if (is_next_option(option, word))
		return error_set(error, ERROR_INPUT,
				 "%s needs a value before %s (if that is the value, write --%s=%s)", spelt,
				 word, option->name, word);
	reader->next++;
	return assign(reader->options, option, spelt, word, error);
}

static bool read_long(Reader *reader, const char *word, GError **error)
{
	const char *equals = strchr(word, '=');
	g_autofree char *spelt = g_strndup(word, strcspn(word, "="));
	const Option *option = option_find(spelt + 2);
	if (option)
		return take(reader, option, spelt, equals ? equals + 1 : NULL, error);
	if (g_str_has_prefix(spelt, "--no-") || g_str_has_prefix(spelt, "--no_"))
		option = option_find(spelt + 5);
	if (!option)
		return refuse_unknown(reader->options->verb, spelt, error);
	if (option->type != TYPE_SWITCH && g_strcmp0(option->none, "off") != 0)
		return error_set(error, ERROR_INPUT, "%s: --%s cannot be turned off", spelt, option->name);
	if (equals)
		return error_set(error, ERROR_INPUT, "%s takes no value", spelt);
	return take(reader, option, spelt, option->type == TYPE_SWITCH ? "no" : "off", error);
}

static bool read_letters(Reader *reader, const char *word, GError **error)
{
	/* Else -dry-run would open a dimension called "ry-run". */
	if (word[2] && option_find(word + 1))
		return error_set(error, ERROR_INPUT, "unknown option %s (did you mean -%s?)", word, word);
	for (const char *at = word + 1; *at; at++) {
		const char spelt[] = { '-', *at, '\0' };
		const Option *option = option_find_letter(*at);
		if (!option)
			return refuse_unknown(reader->options->verb, g_ascii_isalnum(*at) ? spelt : word,
					      error);
		if (option->type != TYPE_SWITCH)
			return take(reader, option, spelt, at[1] ? at + 1 + (at[1] == '=') : NULL, error);
		if (!take(reader, option, spelt, NULL, error))
			return false;
	}
	return true;
}

static bool check_no_argument_lists(char *const *words, GError **error)
{
	for (char *const *word = words; *word; word++) {
		/* From there on, ::: is that program's own. */
		if (g_str_equal(*word, "parallel") || g_str_has_suffix(*word, "/parallel"))
			break;
		const char *advice = (*word)[0] == ':' ? habit_advice(*word) : NULL;
		if (advice)
			return error_set(error, ERROR_INPUT, "partrun has no %s; %s", *word, advice);
	}
	return true;
}

static bool refuse_stray_word(const VerbInfo *verb, char *const *words, GError **error)
{
	bool may_be_value = g_strv_contains((const char *const *)words, "--");
	return error_set(error, ERROR_INPUT,
			 "unexpected \"%s\": %sa command goes after --, as in: partrun %s [OPTIONS] -- %s",
			 *words,
			 may_be_value ? "an option takes one word, such as -e A,B or -e 'A B', and " : "",
			 verb->name, may_be_value ? "COMMAND" : *words);
}

static bool read_operand(Reader *reader, GError **error)
{
	const VerbInfo *verb = verb_info(reader->options->verb);
	const char *word = *reader->next;
	if (verb->takes_command)
		return check_no_argument_lists(reader->next, error) &&
		       refuse_stray_word(verb, reader->next, error);
	if (reader->options->operands->len == verb->most_operands)
		return error_set(error, ERROR_INPUT, "unexpected \"%s\" (usage: partrun %s %s)", word,
				 verb->name, verb->usage);
	g_ptr_array_add(reader->options->operands, g_strdup(word));
	reader->next++;
	return true;
}

/* What follows `--`: the command, or else operands. */
static bool read_rest(Reader *reader, GError **error)
{
	if (verb_info(reader->options->verb)->takes_command) {
		if (*reader->next)
			reader->options->command = g_strdupv((char **)reader->next);
		return check_no_argument_lists(reader->next, error);
	}
	while (*reader->next)
		if (!read_operand(reader, error))
			return false;
	return true;
}

static bool read_words(Reader *reader, GError **error)
{
	bool ok = true;
	while (ok && *reader->next) {
		const char *word = *reader->next;
		if (word[0] != '-' || !word[1]) {
			ok = read_operand(reader, error);
			continue;
		}
		reader->next++;
		if (g_str_equal(word, "--"))
			return read_rest(reader, error);
		ok = word[1] == '-' ? read_long(reader, word, error) : read_letters(reader, word, error);
	}
	return ok;
}

bool command_line_read(Options *options, char *const *words, GError **error)
{
	Reader reader = { .options = options, .next = words };
	if (!(options->verb == VERB_NOTIFY ? read_rest(&reader, error) : read_words(&reader, error)))
		return false;
	const VerbInfo *verb = verb_info(options->verb);
	if (options->operands->len < verb->least_operands)
		return error_set(error, ERROR_INPUT, "%s needs %s, as in: %s", verb->name,
				 options->verb == VERB_NOTIFY ? "a report"
							      : "a RUN, which is an id or a name",
				 verb->example);
	const Option *option = verb->operand_option ? option_find(verb->operand_option) : NULL;
	return !option || options->operands->len == 0 ||
	       assign(options, option, option->argument, options->operands->pdata[0], error);
}

bool command_line_asks_help(Verb verb, char *const *words)
{
	if (verb == VERB_NOTIFY)
		return g_strcmp0(words[0], "--help") == 0;
	for (char *const *word = words; *word && !g_str_equal(*word, "--"); word++)
		if (g_str_equal(*word, "--help") || g_str_equal(*word, "-h"))
			return true;
	return false;
}
