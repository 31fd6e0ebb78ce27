#include "work/arguments.h"

#include "base/strlist.h"
#include "work/interpreter.h"
#include "work/script.h"

#include <string.h>

#define SCRIPT_NAME "partrun"
#define PATH_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "/._-~"

struct Arguments {
	const char *shell;
	GPtrArray *words; /* of Template */
	unsigned uses;
	bool is_call;
	bool appends_elements;
	Zero zero;
};

static bool parse_words(Arguments *arguments, const Glossary *glossary, GError **error)
{
	for (char *const *word = glossary->scope->options->command; *word; word++) {
		Template *template = template_new(glossary, *word, CONTEXT_ARGUMENT, error);
		if (!template)
			return false;
		g_ptr_array_add(arguments->words, template);
		arguments->uses |= template_uses(template);
	}
	return true;
}

static bool check_scripts(const Glossary *glossary, const GArray *scripts, GError **error)
{
	char *const *command = glossary->scope->options->command;
	for (guint i = 0; i < scripts->len; i++) {
		const Script *script = &g_array_index(scripts, Script, i);
		if (command[script->word] &&
		    !script_check(glossary, command[script->program], command[script->word], ~0U, error))
			return false;
	}
	return true;
}

/* Sees to it that the elements after a script become neither code nor a $0 that nothing reads. */
static bool fit_elements(Arguments *arguments, const Options *options, const Script *script, GError **error)
{
	const char *program = options->command[script->program];
	const char *text = options->command[script->word];
	if (!text)
		return error_set(
			error, ERROR_INPUT,
			"%s: its script is missing, so each element would be run as code (if that is meant, "
			"write --shell 'eval \"$1\"')",
			program);
	if (script->is_shell && !script_check_batch(options, program, text, error))
		return false;
	if (!script->is_shell || options->command[script->word + 1])
		return true;
	arguments->zero = script_choose_zero(text, options->batch > 1 ? 0 : options->dimensions->len);
	return arguments->zero != ZERO_UNKNOWN ||
	       error_set(error, ERROR_INPUT,
			 "%s: the script reads $0, so it is unclear where its elements begin: add a name for "
			 "$0 "
			 "after it, as in %s -c '...' _, and read them from \"$@\"",
			 program, program);
}

static bool parse_command(Arguments *arguments, const Glossary *glossary, GError **error)
{
	const Options *options = glossary->scope->options;
	g_autoptr(GArray) scripts = interpreter_find_scripts(options->command);
	if (!check_scripts(glossary, scripts, error) || !parse_words(arguments, glossary, error))
		return false;
	if (arguments->uses & USES_RECORDS)
		arguments->appends_elements = false;
	for (guint i = 0; arguments->appends_elements && i < scripts->len; i++)
		if (!fit_elements(arguments, options, &g_array_index(scripts, Script, i), error))
			return false;
	return true;
}

/* The elements are the shell's arguments, and a program that it starts by its bare path gets none. */
static bool check_shell(const Arguments *arguments, const Glossary *glossary, GError **error)
{
	const char *script = arguments->shell;
	bool is_path = strchr(script, '/') && !script[strspn(script, PATH_CHARACTERS)];
	if (is_path && arguments->appends_elements)
		return error_set(
			error, ERROR_INPUT,
			"--shell takes a script's text, so %s would not be given the element: write -- %s",
			script, script);
	return script_check(glossary, "--shell", script, ~0U, error) &&
	       script_check_batch(glossary->scope->options, "--shell", script, error) &&
	       script_check_share(glossary->scope->options, script, error);
}

Arguments *arguments_new(const Glossary *glossary, GError **error)
{
	const Options *options = glossary->scope->options;
	g_autoptr(Arguments) arguments = g_new0(Arguments, 1);
	arguments->shell = options->shell;
	arguments->words = g_ptr_array_new_with_free_func((GDestroyNotify)template_free);
	arguments->appends_elements = options->verb == VERB_EACH && !options->persistent;
	arguments->is_call = options->call != NULL;
	if (!options->shell && !options->command)
		return g_steal_pointer(&arguments);
	bool is_valid = options->shell ? check_shell(arguments, glossary, error)
				       : parse_command(arguments, glossary, error);
	return is_valid ? g_steal_pointer(&arguments) : NULL;
}

unsigned arguments_uses(const Arguments *arguments)
{
	return arguments->uses;
}

void arguments_append_shell(GString *out, const char *script)
{
	/* Without the `--`, bash would read a script that begins with - or + as options. */
	static const char bash[] = "bash\0-e\0-o\0pipefail\0-c";
	g_string_append_len(out, bash, sizeof bash);
	if (script[0] == '-' || script[0] == '+')
		strlist_add(out, "--");
	strlist_add(out, script);
	strlist_add(out, SCRIPT_NAME);
}

/* Of each record, `count` values from position `first`. */
static void append_records(const Values *values, size_t first, size_t count, GString *out)
{
	const char *record = values->binding->records;
	for (size_t i = 0; i < values->binding->count; i++) {
		const char *start = strlist_skip(record, first);
		const char *end = strlist_skip(start, count);
		g_string_append_len(out, start, end - start);
		record = strlist_skip(end, values->glossary->record_length - first - count);
	}
}

static void append_elements(const Arguments *arguments, const Values *values, GString *out)
{
	const Scope *scope = values->glossary->scope;
	if (arguments->zero != ZERO_NOTHING)
		strlist_add(out, arguments->zero == ZERO_ELEMENT ? values->binding->records : SCRIPT_NAME);
	append_records(values, scope_is_crossed(scope) ? 1 : 0, scope->options->dimensions->len, out);
}

bool arguments_append(const Arguments *arguments, const Values *values, GString *out, GError **error)
{
	if (arguments->shell)
		arguments_append_shell(out, arguments->shell);
	for (guint i = 0; i < arguments->words->len; i++) {
		const Template *word = arguments->words->pdata[i];
		if (template_is_list(word))
			append_records(values, 0, 1, out);
		else if (template_expand(word, values, out, error))
			g_string_append_c(out, '\0');
		else
			return false;
	}
	if (arguments->is_call)
		append_records(values, 0, 1, out);
	else if (arguments->appends_elements)
		append_elements(arguments, values, out);
	return true;
}

void arguments_free(Arguments *arguments)
{
	if (!arguments)
		return;
	g_ptr_array_unref(arguments->words);
	g_free(arguments);
}
