#include "work/variables.h"

#include "base/show.h"
#include "base/strlist.h"

static void append_text(GString *out, const char *name, const char *text)
{
	g_string_append_c(g_string_append(out, name), '=');
	strlist_add(out, text);
}

static void append_number(GString *out, const char *name, int64_t number)
{
	g_string_append_c(g_string_append(out, name), '=');
	show_number(out, number);
	g_string_append_c(out, '\0');
}

void variables_append_run(GString *out, const Glossary *glossary)
{
	const Options *options = glossary->scope->options;
	append_text(out, "PARTRUN_DIMENSION", glossary->dimension);
	append_text(out, "PARTRUN_STATE", options->state);
	append_number(out, "PARTRUN_THREAD_COUNT", options->children + 1);
	append_number(out, "PARTRUN_SHARE_COUNT", options_working_threads(options));
}

void variables_append_attempt(GString *out, const Scope *scope, const Binding *binding)
{
	append_number(out, "PARTRUN_RUN", scope->run);
	append_number(out, "PARTRUN_TASK", binding->task);
	append_number(out, "PARTRUN_ATTEMPT", binding->attempt);
	append_number(out, "PARTRUN_THREAD_ID", binding->thread);
}

static void append_record(GString *out, const Glossary *glossary, const char *value)
{
	append_text(out, "PARTRUN_ELEMENT", value);
	size_t position = 0;
	const char *previous = NULL;
	for (guint i = 0; i < glossary->fields->len; i++) {
		const Term *field = glossary->fields->pdata[i];
		value = strlist_skip(value, field->position - position);
		position = field->position;
		/* The element's two names, its dimension's and its column's, may come to one variable. */
		if (field->variable && g_strcmp0(field->variable, previous) != 0)
			append_text(out, field->variable, value);
		previous = field->variable;
	}
}

void variables_append_share(GString *out, const Glossary *glossary, const Binding *binding)
{
	const Scope *scope = glossary->scope;
	append_number(out, "PARTRUN_SHARE_INDEX", scope_share_index(scope, binding->thread));
	if (binding->share_file)
		append_text(out, "PARTRUN_SHARE_FILE", binding->share_file);
	if (scope_is_by_element(scope) && !scope->options->persistent)
		append_record(out, glossary, binding->records);
}

bool variables_include(const char *assignment)
{
	static const char *const beginnings[] = {
		"ATTEMPT=",     "DIMENSION=", "ELEMENT=", "FIELD_",        "NOTIFY=",
		"PARAM_",       "PARAMS=",    "RUN=",     "SHARE_COUNT=",  "SHARE_FILE=",
		"SHARE_INDEX=", "STATE=",     "TASK=",    "THREAD_COUNT=", "THREAD_ID=",
	};
	static const char prefix[] = "PARTRUN_";
	if (!g_str_has_prefix(assignment, prefix))
		return false;
	for (size_t i = 0; i < G_N_ELEMENTS(beginnings); i++)
		if (g_str_has_prefix(assignment + sizeof prefix - 1, beginnings[i]))
			return true;
	return false;
}
