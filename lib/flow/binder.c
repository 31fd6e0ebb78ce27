#include "flow/binder.h"

#include "base/json.h"
#include "base/name.h"
#include "base/show.h"
#include "base/strlist.h"
#include "work/members.h"
#include "work/parameters.h"

#include <string.h>

/* Files written for RushTI know no placeholders, so a TM1 parameter's {} or {dimension} stays as it is. */
enum {
	REPLACED_FOR_TM1 = PLACEHOLDER_TODAY | PLACEHOLDER_YESTERDAY | PLACEHOLDER_ENV |
			   PLACEHOLDER_PARAMETER | PLACEHOLDER_THREAD | PLACEHOLDER_THREADS,
};

struct Binder {
	const Scope *scope;
	Glossary *glossary;
	Parameters *parameters;
	GPtrArray *given;   /* the run's parameters: a name, its value, the next name */
	GHashTable *unused; /* their names */
	GString *members;   /* those of --params as JSON, each with a comma after it */
};

/* `text` may be NULL. */
static bool mentions(const char *text, const char *name)
{
	if (!text || !strchr(text, '{'))
		return false;
	g_autofree char *placeholder = g_strdup_printf("{%s}", name);
	g_autofree char *wanted = name_fold(placeholder);
	g_autofree char *folded = name_fold(text);
	return strstr(folded, wanted) != NULL;
}

static gboolean is_mentioned(void *name, void *value G_GNUC_UNUSED, void *text)
{
	return mentions(text, name);
}

static void note_uses(Binder *binder, const char *text)
{
	if (binder->scope->options->placeholders)
		g_hash_table_foreach_remove(binder->unused, is_mentioned, (char *)text);
}

static void list_given(Binder *binder)
{
	const Options *options = binder->scope->options;
	parameters_list(binder->parameters, &(Values){ binder->glossary, &(Binding){ 0 }, true },
			binder->given, NULL);
	bool has_steps = options->prolog || options->on_success || options->on_failure || options->epilog;
	for (guint i = 0; !has_steps && i < binder->given->len; i += 2)
		g_hash_table_add(binder->unused, binder->given->pdata[i]);
	note_uses(binder, options->once);
	note_uses(binder, options->output_file);
	for (guint i = 0; i < options->params->len; i++)
		note_uses(binder, options->params->pdata[i]);
}

static void append_member(GString *members, const char *name, const char *value, bool is_json)
{
	json_append_string(members, name);
	g_string_append_c(members, ':');
	if (is_json)
		g_string_append(members, value);
	else
		json_append_string(members, value);
	g_string_append_c(members, ',');
}

Binder *binder_new(const Scope *scope)
{
	Binder *binder = g_new(Binder, 1);
	*binder = (Binder){
		.scope = scope,
		.glossary = glossary_new(scope, NULL),
		.given = g_ptr_array_new_with_free_func(g_free),
		.unused = g_hash_table_new(g_str_hash, g_str_equal),
		.members = g_string_new(NULL),
	};
	binder->parameters = parameters_new(binder->glossary, NULL);
	list_given(binder);
	const char *json = scope->options->params_json;
	g_autoptr(GPtrArray) members = json ? members_parse(json, NULL) : NULL;
	for (guint i = 0; members && i < members->len; i++) {
		const Member *member = members->pdata[i];
		append_member(binder->members, member->name, member->json, true);
	}
	return binder;
}

void binder_free(Binder *binder)
{
	if (!binder)
		return;
	g_string_free(binder->members, true);
	g_hash_table_unref(binder->unused);
	g_ptr_array_unref(binder->given);
	parameters_free(binder->parameters);
	glossary_free(binder->glossary);
	g_free(binder);
}

/* The place in `pairs` of the one with that name, which its value follows, or NULL. */
static char **find_pair(const GPtrArray *pairs, const char *name)
{
	for (guint i = 0; i < pairs->len; i += 2)
		if (name_equal(pairs->pdata[i], name))
			return (char **)&pairs->pdata[i];
	return NULL;
}

void binder_adapt(Binder *binder, Definition *task)
{
	bool dated = false;
	if (definition_is_local(task))
		g_hash_table_remove_all(binder->unused);
	for (guint i = 0; i < task->words->len; i++)
		dated |= placeholder_mentions_date(task->words->pdata[i]);
	for (guint i = 0; i < task->parameters->len; i++) {
		TaskParameter *parameter = definition_parameter(task, i);
		char **given = find_pair(binder->given, parameter->name);
		if (given) {
			*parameter = (TaskParameter){ parameter->name, "", FORM_GIVEN };
			g_hash_table_remove(binder->unused, *given);
		} else if (parameter->form == FORM_TEXT) {
			note_uses(binder, parameter->value);
			dated |= placeholder_mentions_date(parameter->value);
		}
	}
	task->day = dated && binder->scope->options->placeholders ? binder->scope->today : NULL;
}

bool binder_check_used(const Binder *binder, GError **error)
{
	for (guint i = 0; i < binder->given->len; i += 2) {
		if (!g_hash_table_contains(binder->unused, binder->given->pdata[i]))
			continue;
		g_autofree char *name = show_excerpt(binder->given->pdata[i]);
		return error_set(
			error, ERROR_INPUT,
			"the parameter \"%s\" would have no effect: no task has one of that name, or uses "
			"{%s}",
			name, name);
	}
	return true;
}

/* What may hold placeholders becomes a -p, and the rest a member of --params. */
static void gather_parameters(const Binder *binder, const Definition *task, GPtrArray *assignments,
			      GString *members)
{
	const GPtrArray *given = binder->scope->options->params;
	for (guint i = 0; i < given->len; i++)
		g_ptr_array_add(assignments, g_strdup(given->pdata[i]));
	g_string_append(g_string_append_c(members, '{'), binder->members->str);
	for (guint i = 0; i < task->parameters->len; i++) {
		const TaskParameter *own = definition_parameter(task, i);
		if (own->form == FORM_TEXT)
			g_ptr_array_add(assignments, g_strconcat(own->name, "=", own->value, NULL));
		else if (own->form != FORM_GIVEN)
			append_member(members, own->name, own->value, own->form == FORM_JSON);
	}
	members->str[members->len - 1] = '}';
}

bool binder_command(const Binder *binder, const Definition *task, const Binding *binding, bool for_display,
		    Command *command, GError **error)
{
	g_autoptr(GPtrArray) assignments = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GString) members = g_string_new(NULL);
	gather_parameters(binder, task, assignments, members);
	g_autofree char **words = g_new0(char *, task->words->len + 1);
	for (guint i = 0; i < task->words->len; i++)
		words[i] = task->words->pdata[i];

	Options options = *binder->scope->options;
	options.command = task->kind == KIND_COMMAND ? words : NULL;
	options.shell = task->target;
	options.params = assignments;
	options.params_json = members->len > 1 ? members->str : NULL;
	options.output_file = options.prolog = options.on_success = options.on_failure = options.epilog =
		NULL;
	Scope scope = { &options, NULL, binder->scope->today, binder->scope->run };
	g_autoptr(Work) work = work_new(&scope, error);
	if (!work || !work_command(work, binding, for_display, command, error))
		return false;
	strlist_add(g_string_append(command->variables, "PARTRUN_ELEMENT="), task->name);
	return true;
}

static bool replace_placeholders(const Values *values, const char *text, GString *out, GError **error)
{
	const char *rest = text;
	Placeholder found;
	while (values->glossary->scope->options->placeholders &&
	       placeholder_find(values->glossary, text, rest, &found)) {
		bool is_replaced = found.kind & REPLACED_FOR_TM1;
		g_string_append_len(out, rest, found.start - rest + (is_replaced ? 0 : found.length));
		rest = found.start + found.length;
		if (is_replaced && !(found.kind == PLACEHOLDER_PARAMETER
					     ? template_expand(found.term->value, values, out, error)
					     : value_append(values, &found, out, error)))
			return false;
	}
	g_string_append(out, rest);
	return true;
}

static bool append_value(const Binder *binder, const TaskParameter *parameter, const Values *values,
			 GString *out, GError **error)
{
	if (parameter->form == FORM_TEXT)
		return replace_placeholders(values, parameter->value, out, error);
	g_autoptr(GPtrArray) given = g_ptr_array_new_with_free_func(g_free);
	if (parameter->form == FORM_GIVEN && !parameters_list(binder->parameters, values, given, error))
		return false;
	char **pair = find_pair(given, parameter->name);
	g_string_append(out, pair ? pair[1] : parameter->value);
	return true;
}

static CodeSet ok_status_of(const Options *options, const Definition *task)
{
	CodeSet set = options->ok_status;
	for (int code = 0; (task->flags & FLAG_MINOR_ERRORS) && tm1_statuses[code]; code++) {
		if (g_str_equal(tm1_statuses[code], "HasMinorErrors")) {
			set.given = true;
			set.bits[0] |= 1U << code;
		}
	}
	return set;
}

bool binder_call(const Binder *binder, const Definition *task, const Binding *binding, bool for_display,
		 Tm1Call *call, GError **error)
{
	const Options *options = binder->scope->options;
	*call = (Tm1Call){
		.instance = g_intern_string(task->instance),
		.parameters = g_ptr_array_new_with_free_func(g_free),
		.ok_status = ok_status_of(options, task),
		.safe_retry = options->safe_retry || (task->flags & FLAG_SAFE_RETRY),
	};
	*(task->kind == KIND_CHORE ? &call->chore : &call->process) = g_intern_string(task->target);
	Values values = { binder->glossary, binding, for_display };
	for (guint i = 0; i < task->parameters->len; i++) {
		const TaskParameter *parameter = definition_parameter(task, i);
		g_autoptr(GString) value = g_string_new(NULL);
		if (!append_value(binder, parameter, &values, value, error))
			return false;
		g_ptr_array_add(call->parameters, g_strdup(parameter->name));
		g_ptr_array_add(call->parameters, g_strdup(value->str));
	}
	return true;
}
