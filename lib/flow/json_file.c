/* The part of readers.h that reads JSON. Jansson keeps no positions, and takes a kilobyte for a task. So each
 * task is given to it alone, where its line is known, and then the rest of the file with the tasks left out.
 */
#include "base/show.h"
#include "flow/json_head.h"
#include "flow/readers.h"
#include "flow/slip.h"
#include "settings/spelling.h"

#include <string.h>

typedef struct {
	Flow *flow;
	const char *at;
	size_t line;
	GString *rest;
	GHashTable *lines_by_id;
} Reading;

static bool read_list(Sketch *sketch, const Field *field, const char *key, const json_t *list, GError **error)
{
	g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_free);
	for (size_t i = 0; i < json_array_size(list); i++) {
		const json_t *item = json_array_get(list, i);
		if (!json_is_string(item) && !json_is_number(item))
			return error_set(error, ERROR_INPUT, "%s: it must hold only strings and numbers",
					 key);
		g_ptr_array_add(items, json_value_text(item));
	}
	return sketch_set_list(sketch, field, items, error);
}

static bool read_field(Sketch *sketch, const Field *field, const char *key, const json_t *value,
		       GError **error)
{
	if (json_is_array(value) && field_is_list(field))
		return read_list(sketch, field, key, value, error);
	if (json_is_array(value) || json_is_object(value))
		return error_set(error, ERROR_INPUT, "%s: it must be %s", key,
				 field_is_list(field) ? "a list" : "a single value");
	g_autofree char *text = json_value_text(value);
	return sketch_set(sketch, field, text, error);
}

static bool read_parameters(Sketch *sketch, json_t *parameters, GError **error)
{
	if (!json_is_object(parameters) && !json_is_null(parameters))
		return error_set(error, ERROR_INPUT, "parameters: it must be an object");
	for (void *at = json_object_iter(parameters); at; at = json_object_iter_next(parameters, at)) {
		const json_t *value = json_object_iter_value(at);
		g_autofree char *text = json_value_text(value);
		/* Left out, it would take the process's default, which for a filter may be everything. */
		if (json_is_null(value))
			return error_set(error, ERROR_INPUT,
					 "a parameter is null: give it a value, or leave it out");
		if (!sketch_add_parameter(sketch, json_object_iter_key(at), text,
					  json_is_string(value) ? FORM_TEXT : FORM_JSON, error))
			return false;
	}
	return true;
}

/* RushTI lets people keep notes of their own in a task. What they meant to have an effect is refused. */
static bool read_member(Sketch *sketch, const char *key, json_t *value, GError **error)
{
	const Field *field = field_find(key);
	if (field)
		return read_field(sketch, field, key, value, error);
	return spelling_matches(key, "parameters") ? read_parameters(sketch, value, error)
						   : slip_check(key, field_meant_by(key), error);
}

static bool check_id_is_new(Reading *reading, const char *id, GError **error)
{
	size_t other = id ? GPOINTER_TO_SIZE(g_hash_table_lookup(reading->lines_by_id, id)) : 0;
	if (other) {
		g_autofree char *shown = show_excerpt(id);
		return error_set(error, ERROR_INPUT, "the id \"%s\" is already that of the task on line %zu",
				 shown, other);
	}
	if (id)
		g_hash_table_insert(reading->lines_by_id, (char *)id, GSIZE_TO_POINTER(reading->line));
	return true;
}

static bool take_task(Reading *reading, json_t *task, GError **error)
{
	if (!json_is_object(task))
		return error_set(error, ERROR_INPUT, "a task must be an object");
	g_auto(Sketch) sketch = sketch_new(reading->flow, reading->line);
	sketch.parameters_stand_apart = true;
	for (void *at = json_object_iter(task); at; at = json_object_iter_next(task, at))
		if (!read_member(&sketch, json_object_iter_key(at), json_object_iter_value(at), error))
			return false;
	return check_id_is_new(reading, sketch.definition.id, error) && sketch_finish(&sketch, error);
}

static bool refuse_syntax(const Flow *flow, size_t first_line, const json_error_t *fault, GError **error)
{
	g_autoptr(GString) shown = g_string_new(NULL);
	show_text(shown, fault->text, strlen(fault->text));
	error_set(error, ERROR_INPUT, "not valid JSON: %s", shown->str);
	return flow_blame(flow, first_line + (size_t)MAX(fault->line, 1) - 1, error);
}

/* Of a task, the rest of the file gets only the line ends. */
static void advance(Reading *reading, size_t length, bool is_task)
{
	for (const char *end = reading->at + length; reading->at < end; reading->at++) {
		reading->line += *reading->at == '\n';
		if (!is_task || *reading->at == '\n')
			g_string_append_c(reading->rest, *reading->at);
	}
}

static bool read_task(Reading *reading, GError **error)
{
	json_error_t fault;
	g_autoptr(json_t) task = json_loads(
		reading->at, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &fault);
	if (!task)
		return refuse_syntax(reading->flow, reading->line, &fault, error);
	if (!take_task(reading, task, error))
		return flow_blame(reading->flow, reading->line, error);
	g_string_append(reading->rest, "{}");
	advance(reading, (size_t)fault.position, true);
	return true;
}

/* With its quotes. */
static size_t string_length(const char *string)
{
	const char *at = string + 1;
	while (*at && *at != '"')
		at += at[0] == '\\' && at[1] ? 2 : 1;
	return (size_t)(at - string) + (*at != '\0');
}

static bool read_tasks(Reading *reading, GError **error)
{
	bool after_key = false;
	bool in_tasks = false;
	for (int64_t depth = 0; *reading->at;) {
		char first = *reading->at;
		if (in_tasks && !g_ascii_isspace(first) && first != ',' && first != ']') {
			if (!read_task(reading, error))
				return false;
			continue;
		}
		depth += (first == '{' || first == '[') - (first == '}' || first == ']');
		if (first == '"')
			after_key = g_ascii_strncasecmp(reading->at, "\"tasks\"", strlen("\"tasks\"")) == 0;
		if (first == '[' || first == ']')
			in_tasks = first == '[' && depth == 2 && after_key;
		advance(reading, first == '"' ? string_length(reading->at) : 1, false);
	}
	return true;
}

bool json_file_read(Flow *flow, const char *text, GError **error)
{
	g_autoptr(GString) rest = g_string_new(NULL);
	g_autoptr(GHashTable) lines_by_id = g_hash_table_new(g_str_hash, g_str_equal);
	if (!read_tasks(&(Reading){ flow, text, 1, rest, lines_by_id }, error))
		return false;
	json_error_t fault;
	g_autoptr(json_t) root = json_loadb(rest->str, rest->len, JSON_REJECT_DUPLICATES, &fault);
	if (!root)
		return refuse_syntax(flow, 1, &fault, error);
	return json_head_read(flow, root, error) || flow_blame(flow, 0, error);
}
