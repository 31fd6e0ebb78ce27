/* The part of readers.h that knows a task's fields. */
#include "base/duration.h"
#include "base/name.h"
#include "base/show.h"
#include "flow/readers.h"
#include "flow/slip.h"
#include "flow/words.h"
#include "settings/spelling.h"

#include <string.h>

enum {
	LONGEST_ID = 1000,
};

typedef enum {
	FIELD_ID,
	FIELD_TEXT,
	FIELD_TARGET,
	FIELD_WORDS,
	FIELD_PREDECESSORS,
	FIELD_FLAG,
	FIELD_TIMEOUT,
} FieldType;

struct Field {
	const char *name;
	FieldType type;
	size_t detail; /* a text's offset, a target's kind, or a flag */
};

static const Field fields[] = {
	{ "require_predecessor_success", FIELD_FLAG, FLAG_NEEDS_SUCCESS },
	{ "id", FIELD_ID, 0 },
	{ "instance", FIELD_TEXT, offsetof(Definition, instance) },
	{ "stage", FIELD_TEXT, offsetof(Definition, stage) },
	{ "process", FIELD_TARGET, KIND_PROCESS },
	{ "chore", FIELD_TARGET, KIND_CHORE },
	{ "shell", FIELD_TARGET, KIND_SHELL },
	{ "command", FIELD_WORDS, KIND_COMMAND },
	{ "predecessors", FIELD_PREDECESSORS, 0 },
	{ "succeed_on_minor_errors", FIELD_FLAG, FLAG_MINOR_ERRORS },
	{ "safe_retry", FIELD_FLAG, FLAG_SAFE_RETRY },
	/* It needs no flag: whatever times out is cancelled. */
	{ "cancel_at_timeout", FIELD_FLAG, 0 },
	{ "timeout", FIELD_TIMEOUT, 0 },
};

static unsigned bit_of(const Field *field)
{
	return 1U << (field - fields);
}

const Field *field_find(const char *key)
{
	for (const Field *field = fields; field < fields + G_N_ELEMENTS(fields); field++)
		if (spelling_matches(key, field->name))
			return field;
	return NULL;
}

static const Field *field_near(const char *key)
{
	for (const Field *field = fields; field < fields + G_N_ELEMENTS(fields); field++)
		if (slip_is_near(key, field->name))
			return field;
	return NULL;
}

const char *field_meant_by(const char *key)
{
	const Field *field = field_near(key);
	return field ? field->name : slip_is_near(key, "parameters") ? "parameters" : slip_of_habit(key);
}

bool field_is_list(const Field *field)
{
	return field->type == FIELD_WORDS || field->type == FIELD_PREDECESSORS;
}

Sketch sketch_new(Flow *flow, size_t line)
{
	Sketch sketch = { .flow = flow, .definition = definition_new() };
	sketch.definition.line = line;
	return sketch;
}

void sketch_clear(Sketch *sketch)
{
	definition_clear(&sketch->definition);
}

static bool is_among(const char *text, const char *const *words)
{
	while (*words && g_ascii_strcasecmp(text, *words) != 0)
		words++;
	return *words != NULL;
}

static bool set_flag(Sketch *sketch, const Field *field, const char *text, GError **error)
{
	if (is_among(text, (const char *const[]){ "1", "y", "yes", "true", "t", NULL }))
		sketch->definition.flags |= (int64_t)field->detail;
	else if (!is_among(text, (const char *const[]){ "0", "n", "no", "false", "f", NULL }))
		return error_set(error, ERROR_INPUT, "it must be true or false");
	return true;
}

static bool set_kind(Sketch *sketch, const Field *field, GError **error)
{
	if (sketch->definition.kind != KIND_UNSAID)
		return error_set(error, ERROR_INPUT,
				 "a task has only one of process, chore, command and shell");
	sketch->definition.kind = (int64_t)field->detail;
	return true;
}

static bool set_id(Sketch *sketch, const char *text, GError **error)
{
	if (strlen(text) > LONGEST_ID)
		return error_set(error, ERROR_INPUT, "it can have at most %d bytes", LONGEST_ID);
	const char *id = g_strstrip(flow_keep(sketch->flow, text));
	sketch->definition.id = *id ? id : NULL;
	return true;
}

static bool take_list(Sketch *sketch, const Field *field, char *const *items, guint count, GError **error)
{
	for (guint i = 0; i < count; i++) {
		char *item = flow_keep(sketch->flow, items[i]);
		if (field->type == FIELD_WORDS)
			g_ptr_array_add(sketch->definition.words, item);
		else if (*g_strstrip(item))
			g_ptr_array_add(sketch->definition.predecessors, item);
	}
	return field->type != FIELD_WORDS || count == 0 || set_kind(sketch, field, error);
}

static bool split_list(Sketch *sketch, const Field *field, const char *text, GError **error)
{
	if (field->type == FIELD_PREDECESSORS) {
		g_auto(GStrv) ids = g_strsplit(text, ",", -1);
		return take_list(sketch, field, ids, g_strv_length(ids), error);
	}
	g_autoptr(GPtrArray) words = words_split(text, strlen(text), WORDS_OF_COMMAND, error);
	return words && take_list(sketch, field, (char *const *)words->pdata, words->len, error);
}

static bool take(Sketch *sketch, const Field *field, const char *text, GError **error)
{
	Definition *definition = &sketch->definition;
	switch (field->type) {
	case FIELD_ID:
		return set_id(sketch, text, error);
	case FIELD_TEXT:
		G_STRUCT_MEMBER(const char *, definition, field->detail) = flow_keep(sketch->flow, text);
		return true;
	case FIELD_TARGET:
		definition->target = flow_keep(sketch->flow, text);
		return set_kind(sketch, field, error);
	case FIELD_WORDS:
	case FIELD_PREDECESSORS:
		return split_list(sketch, field, text, error);
	case FIELD_FLAG:
		return set_flag(sketch, field, text, error);
	case FIELD_TIMEOUT:
		return duration_parse(text, &definition->timeout_ms, error);
	}
	g_assert_not_reached();
}

static bool note_given(Sketch *sketch, const Field *field, GError **error)
{
	if (sketch->given & bit_of(field))
		return error_set(error, ERROR_INPUT, "it is given twice");
	sketch->given |= bit_of(field);
	return true;
}

static bool blame(const char *key, GError **error)
{
	g_autofree char *shown = show_excerpt(key);
	g_prefix_error(error, "%s: ", shown);
	return false;
}

/* Files that a program writes have every key, and leave empty those that do not apply. */
bool sketch_set(Sketch *sketch, const Field *field, const char *text, GError **error)
{
	return !*text || (note_given(sketch, field, error) && take(sketch, field, text, error)) ||
	       blame(field->name, error);
}

bool sketch_set_list(Sketch *sketch, const Field *field, const GPtrArray *items, GError **error)
{
	return (note_given(sketch, field, error) &&
		take_list(sketch, field, (char *const *)items->pdata, items->len, error)) ||
	       blame(field->name, error);
}

bool sketch_add_parameter(Sketch *sketch, const char *name, const char *value, Form form, GError **error)
{
	char *bare = flow_keep(sketch->flow, name);
	if (g_str_has_suffix(bare, "*")) {
		bare[strlen(bare) - 1] = '\0';
		value += *value == '*';
		form = FORM_SET;
	}
	if (!*bare)
		return error_set(error, ERROR_INPUT, "a parameter has no name");
	if (form == FORM_SET && !*value)
		return error_set(error, ERROR_INPUT, "it needs an MDX set") || blame(name, error);
	TaskParameter parameter = { bare, flow_keep(sketch->flow, value), form };
	g_array_append_val(sketch->definition.parameters, parameter);
	return true;
}

static bool is_mentioned(const Definition *definition, const char *name)
{
	g_autofree char *placeholder = g_strconcat("{", name, "}", NULL);
	for (guint i = 0; i < definition->words->len; i++)
		if (strstr(definition->words->pdata[i], placeholder))
			return true;
	g_autofree char *capitals = g_ascii_strup(name, -1);
	g_autofree char *variable = g_strconcat("PARTRUN_PARAM_", capitals, NULL);
	return definition->target && strstr(definition->target, variable);
}

/* A local task takes any name, so a slip would lose a dependency or a limit without a word. The other fields
 * are missed if they are misspelt, and have neighbours that are good names, as `stage` has `state`. */
static const char *meant_for_parameter(const Sketch *sketch, const char *name)
{
	if (name[0] == 'p' && g_ascii_isupper(name[1]))
		return NULL;
	const Field *field = field_near(name);
	if (field && (field->type == FIELD_PREDECESSORS || field->type == FIELD_FLAG))
		return field->name;
	if (sketch->parameters_stand_apart || !definition_is_local(&sketch->definition))
		return NULL;
	const char *meant = field && field->type == FIELD_TIMEOUT ? field->name : slip_of_habit(name);
	return !meant || g_str_equal(meant, "parameters") || is_mentioned(&sketch->definition, name) ? NULL
												     : meant;
}

static bool check_parameter(const Sketch *sketch, const TaskParameter *parameter, GHashTable *seen,
			    GError **error)
{
	const Definition *definition = &sketch->definition;
	if (!g_hash_table_add(seen, name_fold(parameter->name)))
		return error_set(error, ERROR_INPUT, "it is given twice");
	if (definition->kind == KIND_CHORE)
		return error_set(error, ERROR_INPUT, "a chore takes no parameters");
	if (parameter->form == FORM_SET && !definition->instance)
		return error_set(error, ERROR_INPUT, "an MDX set needs an instance to ask");
	const char *meant = meant_for_parameter(sketch, parameter->name);
	return !meant || error_set(error, ERROR_INPUT, "it would be a parameter; did you mean %s?", meant);
}

static bool check_parameters(const Sketch *sketch, GError **error)
{
	const Definition *definition = &sketch->definition;
	if (definition->parameters->len == 0)
		return true;
	g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	for (guint i = 0; i < definition->parameters->len; i++)
		if (!check_parameter(sketch, definition_parameter(definition, i), seen, error))
			return blame(definition_parameter(definition, i)->name, error);
	return true;
}

static bool check_whole(const Sketch *sketch, GError **error)
{
	const Definition *definition = &sketch->definition;
	if (definition->kind == KIND_UNSAID)
		return error_set(error, ERROR_INPUT,
				 "the task needs a process, a chore, a command or a shell");
	if (definition_is_tm1(definition) && !definition->instance)
		return error_set(error, ERROR_INPUT, "the task needs an instance");
	if (sketch->flow->tasks->len >= MOST_FLOW_TASKS)
		return error_set(error, ERROR_INPUT, "a flow can have at most %d tasks", MOST_FLOW_TASKS);
	return check_parameters(sketch, error);
}

bool sketch_finish(Sketch *sketch, GError **error)
{
	Definition *definition = &sketch->definition;
	if (!check_whole(sketch, error))
		return false;
	if (definition_is_local(definition) &&
	    !(sketch->given & bit_of(field_find("require_predecessor_success"))))
		definition->flags |= FLAG_NEEDS_SUCCESS;
	g_array_append_vals(sketch->flow->tasks, definition, 1);
	*definition = (Definition){ 0 };
	return true;
}
