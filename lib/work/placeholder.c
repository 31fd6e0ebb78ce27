#include "work/placeholder.h"

#include <string.h>

#define ENV_PREFIX "env:"

typedef struct {
	const char *name;
	PlaceholderKind kind;
	const char *in_script;
} BuiltIn;

static const BuiltIn built_ins[] = {
	{ "", PLACEHOLDER_ELEMENT, "$PARTRUN_ELEMENT" },
	{ ".", PLACEHOLDER_STEM, "${PARTRUN_ELEMENT%.*}" },
	{ "/", PLACEHOLDER_BASE, "${PARTRUN_ELEMENT##*/}" },
	{ "//", PLACEHOLDER_FOLDER, "$(dirname -- \"$PARTRUN_ELEMENT\")" },
	{ "/.", PLACEHOLDER_BASE_STEM, "$(basename -- \"${PARTRUN_ELEMENT%.*}\")" },
	{ "elements", PLACEHOLDER_ELEMENTS, "$@" },
	{ "share", PLACEHOLDER_SHARE, "$PARTRUN_SHARE_FILE" },
	{ "share_index", PLACEHOLDER_SHARE_INDEX, "$PARTRUN_SHARE_INDEX" },
	{ "share_count", PLACEHOLDER_SHARE_COUNT, "$PARTRUN_SHARE_COUNT" },
	{ "thread", PLACEHOLDER_THREAD, "$PARTRUN_THREAD_ID" },
	{ "threads", PLACEHOLDER_THREADS, "$PARTRUN_THREAD_COUNT" },
	{ "dimension", PLACEHOLDER_DIMENSION, "$PARTRUN_DIMENSION" },
	{ "today", PLACEHOLDER_TODAY, NULL },
	{ "yesterday", PLACEHOLDER_YESTERDAY, NULL },
};

static const BuiltIn *find_built_in(const char *name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(built_ins); i++)
		if (g_str_equal(name, built_ins[i].name))
			return &built_ins[i];
	return NULL;
}

static bool is_env(const char *name)
{
	if (!g_str_has_prefix(name, ENV_PREFIX))
		return false;
	name += strlen(ENV_PREFIX);
	return *name && !name[strspn(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-.")];
}

bool placeholder_is_built_in(const char *name)
{
	return find_built_in(name) || is_env(name);
}

bool placeholder_mentions_date(const char *text)
{
	return strstr(text, "{today}") || strstr(text, "{yesterday}");
}

static char *name_of(const Placeholder *placeholder)
{
	return g_strndup(placeholder->start + 1, (gsize)placeholder->length - 2);
}

char *placeholder_env_name(const Placeholder *placeholder)
{
	g_autofree char *name = name_of(placeholder);
	return g_strdup(name + strlen(ENV_PREFIX));
}

static bool identify(const Glossary *glossary, Placeholder *candidate)
{
	g_autofree char *name = name_of(candidate);
	const BuiltIn *built_in = find_built_in(name);
	if (built_in || is_env(name)) {
		candidate->kind = built_in ? built_in->kind : PLACEHOLDER_ENV;
		return true;
	}
	candidate->term = glossary ? glossary_find(glossary, name) : NULL;
	if (!candidate->term)
		return false;
	candidate->kind = candidate->term->is_parameter ? PLACEHOLDER_PARAMETER : PLACEHOLDER_FIELD;
	return true;
}

static bool is_shell_variable(const char *text, const char *brace)
{
	return brace > text && brace[-1] == '$' && (g_ascii_isalnum(brace[1]) || brace[1] == '_');
}

bool placeholder_find(const Glossary *glossary, const char *text, const char *from, Placeholder *found)
{
	for (const char *open = strchr(from, '{'); open; open = strchr(open + 1, '{')) {
		const char *close = open + 1 + strcspn(open + 1, "{}");
		if (*close != '}' || is_shell_variable(text, open))
			continue;
		*found = (Placeholder){ .start = open, .length = (int)(close + 1 - open) };
		if (identify(glossary, found))
			return true;
	}
	return false;
}

bool placeholder_find_env(const char *text, Placeholder *found)
{
	for (const char *from = text; placeholder_find(NULL, text, from, found); from = found->start + 1)
		if (found->kind == PLACEHOLDER_ENV)
			return true;
	return false;
}

static const char *objection_under_run(const Options *options, PlaceholderKind kind)
{
	if (options->verb == VERB_PIPE && (kind & (USES_RECORDS | PLACEHOLDER_SHARE)))
		return "has no value under `pipe`, where the rows arrive on standard input: {thread} tells "
		       "the children apart";
	if (options->verb != VERB_RUN && (kind & (USES_RECORDS | PLACEHOLDER_SHARE)))
		return "has no value here, as there is no list of elements: `run` and `each` have one";
	if (kind == PLACEHOLDER_SHARE && !options->command && !options->shell)
		return "is a file for a command: use {elements} with --join";
	if (options->allocate == ALLOCATE_SELF && (kind & (USES_RECORDS | PLACEHOLDER_SHARE)))
		return "has no value with --allocate self, where there is no list: use {share_index} and "
		       "{share_count}";
	if (kind & USES_ONE_RECORD)
		return "has no value under `run`, where a task is a whole share: use {share}, {elements} or "
		       "`each`";
	return NULL;
}

static const char *objection_under_each(const Scope *scope, PlaceholderKind kind, bool for_process)
{
	if (for_process && scope->options->persistent && (kind & (USES_RECORDS | PLACEHOLDER_SHARE)))
		return "has no value with --persistent: read the elements from standard input, one a line";
	if (kind == PLACEHOLDER_SHARE)
		return "has no value under `each`, where there are no shares: use {}, {elements} or `run`";
	if (scope->options->batch > 1 && (kind & USES_ONE_RECORD))
		return "has no value with -n, where a task has several elements: use {elements}";
	if (scope_is_crossed(scope) && (kind & USES_TEXT))
		return "has no value in a cross product: use a dimension's name in braces";
	return NULL;
}

/* A table's header is not the user's to choose, so a column may be spelled exactly like a built-in name. */
static bool check_unambiguous(const Glossary *glossary, const Placeholder *placeholder, GError **error)
{
	if (placeholder->term || !scope_is_by_element(glossary->scope))
		return true;
	g_autofree char *name = name_of(placeholder);
	const Term *field = glossary_find(glossary, name);
	if (!field || !g_str_equal(field->name, name))
		return true;
	g_autofree char *capitals = g_ascii_strup(name, -1);
	return error_set(
		error, ERROR_INPUT,
		"{%s} is both a built-in placeholder and a field: write {%s} for the field, or rename it",
		name, capitals);
}

bool placeholder_check(const Glossary *glossary, const Placeholder *placeholder, bool for_process,
		       GError **error)
{
	const Scope *scope = glossary->scope;
	if (!check_unambiguous(glossary, placeholder, error))
		return false;
	/* In the name of its output file, a flow's task stands for the element. */
	if (scope->options->verb == VERB_FLOW && !for_process && (placeholder->kind & USES_TEXT))
		return true;
	const char *objection = options_by_element(scope->options)
					? objection_under_each(scope, placeholder->kind, for_process)
					: objection_under_run(scope->options, placeholder->kind);
	return !objection ||
	       error_set(error, ERROR_INPUT, "%.*s %s (if it is no placeholder, add --no-placeholders)",
			 placeholder->length, placeholder->start, objection);
}

/* How a script comes by its elements, where that is not the variable that matches the placeholder. */
static const char *advice_on_elements(const Scope *scope, PlaceholderKind kind)
{
	const Options *options = scope->options;
	if (!(kind & (USES_RECORDS | PLACEHOLDER_SHARE)))
		return NULL;
	if (options->verb == VERB_PIPE)
		return "read the rows from standard input";
	if (options->verb != VERB_EACH)
		return options->allocate == ALLOCATE_SELF
			       ? "use \"$PARTRUN_SHARE_INDEX\" and \"$PARTRUN_SHARE_COUNT\""
			       : "read the share from standard input or \"$PARTRUN_SHARE_FILE\"";
	if (options->persistent)
		return "read the elements from standard input";
	if (options->batch > 1 || kind == PLACEHOLDER_SHARE)
		return "use \"$@\"";
	if (scope_is_crossed(scope) && (kind & USES_TEXT))
		return "use \"$1\", \"$2\" or \"$PARTRUN_FIELD_<NAME>\"";
	return kind == PLACEHOLDER_ELEMENT ? "use \"$1\" or \"$PARTRUN_ELEMENT\"" : NULL;
}

char *placeholder_script_advice(const Glossary *glossary, const Placeholder *placeholder)
{
	const char *advice = advice_on_elements(glossary->scope, placeholder->kind);
	if (advice)
		return g_strdup(advice);
	g_autofree char *name = name_of(placeholder);
	if (placeholder->kind == PLACEHOLDER_ENV)
		return g_strdup_printf("use \"$%s\"", name + strlen(ENV_PREFIX));
	if (placeholder->term && placeholder->term->variable)
		return g_strdup_printf("use \"$%s\"", placeholder->term->variable);
	const BuiltIn *built_in = find_built_in(name);
	if (built_in && built_in->in_script)
		return g_strdup_printf("use \"%s\"", built_in->in_script);
	const char *parameter = built_in ? "DAY" : "VALUE";
	return g_strdup_printf("add -p '%s={%s}' and use \"$PARTRUN_PARAM_%s\"", parameter, name, parameter);
}
