#include "work/parameters.h"

#include "base/json.h"
#include "base/name.h"
#include "base/show.h"
#include "work/members.h"

#include <string.h>

typedef struct {
	Term term;
	char *written;
	char *json; /* of a member of --params, whose text is literal */
	Template *value;
} Parameter;

struct Parameters {
	GPtrArray *list;         /* of Parameter */
	GHashTable *by_variable; /* of the same */
	unsigned uses;
};

static void parameter_free(gpointer data)
{
	Parameter *parameter = data;
	g_free(parameter->term.name);
	g_free(parameter->term.variable);
	g_free(parameter->written);
	g_free(parameter->json);
	template_free(parameter->value);
	g_free(parameter);
}

static bool blame(const char *name, GError **error)
{
	g_autofree char *shown = show_excerpt(name);
	g_prefix_error(error, "parameter \"%s\": ", shown);
	return false;
}

/* A member that -p overrides keeps its spelling, which is the one that readers of PARTRUN_PARAMS look for. */
static bool add(Parameters *parameters, const char *name, const char *written, const char *json,
		GError **error)
{
	if (!*name || !g_utf8_validate(name, -1, NULL))
		return error_set(error, ERROR_INPUT, "its name is %s", *name ? "not UTF-8" : "empty");
	g_autofree char *variable = name_to_variable("PARTRUN_PARAM_", name);
	Parameter *earlier = g_hash_table_lookup(parameters->by_variable, variable);
	if (earlier && !(earlier->json && !json && name_equal(earlier->term.name, name))) {
		g_autofree char *other = show_excerpt(earlier->term.name);
		return error_set(error, ERROR_INPUT, "%s is already set by the parameter \"%s\"", variable,
				 other);
	}
	Parameter *parameter = g_new0(Parameter, 1);
	parameter->term = (Term){ .name = g_strdup(earlier ? earlier->term.name : name),
				  .variable = g_steal_pointer(&variable),
				  .is_parameter = true };
	parameter->written = g_strdup(written);
	parameter->json = g_strdup(json);
	g_hash_table_replace(parameters->by_variable, parameter->term.variable, parameter);
	if (earlier)
		g_ptr_array_remove(parameters->list, earlier);
	g_ptr_array_add(parameters->list, parameter);
	return true;
}

static bool add_members(Parameters *parameters, const char *json, GError **error)
{
	g_autoptr(GPtrArray) members = members_parse(json, error);
	if (!members) {
		g_prefix_error(error, "--params: ");
		return false;
	}
	for (guint i = 0; i < members->len; i++) {
		const Member *member = members->pdata[i];
		if (!add(parameters, member->name, member->text, member->json, error))
			return blame(member->name, error);
	}
	return true;
}

static bool add_assignment(Parameters *parameters, const char *assignment, GError **error)
{
	const char *equals = strchr(assignment, '=');
	g_autofree char *name = g_strndup(assignment, strcspn(assignment, "="));
	bool added = equals ? add(parameters, name, equals + 1, NULL, error)
			    : error_set(error, ERROR_INPUT, "it has no value: write -p NAME=VALUE");
	return added || blame(name, error);
}

/* As in -p 'Region={Region}', where the name means the same either way. */
static bool only_repeats(const Parameter *parameter, const Term *field)
{
	g_autofree char *placeholder = g_strdup_printf("{%s}", field->name);
	return !parameter->json && (name_equal(parameter->written, placeholder) ||
				    (field->position == 0 && g_str_equal(parameter->written, "{}")));
}

static bool declare(Glossary *glossary, const Parameter *parameter, GError **error)
{
	const Options *options = glossary->scope->options;
	if (!options->placeholders)
		return true;
	g_autofree char *folded = name_fold(parameter->term.name);
	if (placeholder_is_built_in(folded))
		return error_set(error, ERROR_INPUT, "{%s} is a built-in placeholder: choose another name",
				 folded);
	const Term *field = options_by_element(options) ? glossary_find(glossary, folded) : NULL;
	if (field)
		return only_repeats(parameter, field) ||
		       error_set(error, ERROR_INPUT, "a dimension or a column has that name: choose another");
	glossary_add(glossary, &parameter->term);
	return true;
}

static bool parse_values(Parameters *parameters, Glossary *glossary, GError **error)
{
	for (guint i = 0; i < parameters->list->len; i++) {
		const Parameter *parameter = parameters->list->pdata[i];
		if (!declare(glossary, parameter, error))
			return blame(parameter->term.name, error);
	}
	for (guint i = 0; i < parameters->list->len; i++) {
		Parameter *parameter = parameters->list->pdata[i];
		Context context = parameter->json ? CONTEXT_LITERAL : CONTEXT_PARAMETER;
		parameter->value = template_new(glossary, parameter->written, context, error);
		if (!parameter->value)
			return blame(parameter->term.name, error);
		parameter->term.value = parameter->value;
		parameters->uses |= template_uses(parameter->value);
	}
	return true;
}

Parameters *parameters_new(Glossary *glossary, GError **error)
{
	const Options *options = glossary->scope->options;
	g_autoptr(Parameters) parameters = g_new0(Parameters, 1);
	parameters->list = g_ptr_array_new_with_free_func(parameter_free);
	parameters->by_variable = g_hash_table_new(g_str_hash, g_str_equal);
	if (options->params_json && !add_members(parameters, options->params_json, error))
		return NULL;
	for (guint i = 0; i < options->params->len; i++)
		if (!add_assignment(parameters, options->params->pdata[i], error))
			return NULL;
	return parse_values(parameters, glossary, error) ? g_steal_pointer(&parameters) : NULL;
}

unsigned parameters_uses(const Parameters *parameters)
{
	return parameters->uses;
}

bool parameters_list(const Parameters *parameters, const Values *values, GPtrArray *pairs, GError **error)
{
	for (guint i = 0; i < parameters->list->len; i++) {
		const Parameter *parameter = parameters->list->pdata[i];
		g_autoptr(GString) value = g_string_new(NULL);
		if (!template_expand(parameter->value, values, value, error))
			return blame(parameter->term.name, error);
		g_ptr_array_add(pairs, g_strdup(parameter->term.name));
		g_ptr_array_add(pairs, g_string_free(g_steal_pointer(&value), false));
	}
	return true;
}

static bool append_one(const Parameter *parameter, const Values *values, GString *variables, GString *members,
		       GError **error)
{
	g_string_append_c(g_string_append(variables, parameter->term.variable), '=');
	size_t start = variables->len;
	if (!template_expand(parameter->value, values, variables, error))
		return false;
	g_string_append_c(variables, '\0');

	if (members->len > 0)
		g_string_append_c(members, ',');
	json_append_string(members, parameter->term.name);
	g_string_append_c(members, ':');
	if (parameter->json)
		g_string_append(members, parameter->json);
	else if (!json_append_string(members, variables->str + start))
		return error_set(
			error, ERROR_INPUT,
			"its value is not UTF-8, so the JSON in PARTRUN_PARAMS cannot hold it: pass such "
			"text as an argument");
	return true;
}

bool parameters_append(const Parameters *parameters, const Values *values, unsigned lacking,
		       GString *variables, GError **error)
{
	g_autoptr(GString) members = g_string_new(NULL);
	for (guint i = 0; i < parameters->list->len; i++) {
		const Parameter *parameter = parameters->list->pdata[i];
		if (!(template_uses(parameter->value) & lacking) &&
		    !append_one(parameter, values, variables, members, error))
			return blame(parameter->term.name, error);
	}
	g_string_append_printf(variables, "PARTRUN_PARAMS={%s}", members->str);
	g_string_append_c(variables, '\0');
	return true;
}

void parameters_free(Parameters *parameters)
{
	if (!parameters)
		return;
	g_hash_table_unref(parameters->by_variable);
	g_ptr_array_unref(parameters->list);
	g_free(parameters);
}
