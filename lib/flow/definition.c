#include "flow/definition.h"

#include "base/show.h"

#include <string.h>

/* After the name, a record is a row of items: a letter, the length of a text, a colon, the text, a comma. */
enum {
	TAG_WORD = 'w',
	TAG_PREDECESSOR = 'a',
	TAG_PARAMETER = 'p', /* its name; its value follows, with its form for a tag */
};

typedef struct {
	char tag;
	bool is_number;
	size_t offset;
} Scalar;

static const Scalar scalars[] = {
	{ 'i', false, offsetof(Definition, id) },        { 'k', true, offsetof(Definition, kind) },
	{ 'n', false, offsetof(Definition, instance) },  { 't', false, offsetof(Definition, target) },
	{ 'f', true, offsetof(Definition, flags) },      { 'o', true, offsetof(Definition, timeout_ms) },
	{ 'b', true, offsetof(Definition, wave) },       { 's', false, offsetof(Definition, stage) },
	{ 'r', true, offsetof(Definition, stage_rank) }, { 'l', true, offsetof(Definition, stage_limit) },
	{ 'd', false, offsetof(Definition, day) },
};

Definition definition_new(void)
{
	return (Definition){
		.words = g_ptr_array_new(),
		.parameters = g_array_new(false, false, sizeof(TaskParameter)),
		.predecessors = g_ptr_array_new(),
	};
}

void definition_clear(Definition *definition)
{
	g_clear_pointer(&definition->words, g_ptr_array_unref);
	g_clear_pointer(&definition->parameters, g_array_unref);
	g_clear_pointer(&definition->predecessors, g_ptr_array_unref);
	g_clear_pointer(&definition->decoded, g_free);
}

bool definition_is_tm1(const Definition *definition)
{
	return definition->kind == KIND_PROCESS || definition->kind == KIND_CHORE;
}

bool definition_is_local(const Definition *definition)
{
	return definition->kind == KIND_COMMAND || definition->kind == KIND_SHELL;
}

TaskParameter *definition_parameter(const Definition *definition, guint index)
{
	return &g_array_index(definition->parameters, TaskParameter, index);
}

static void put_text(GString *record, char tag, const char *text)
{
	if (!text)
		return;
	show_number(g_string_append_c(record, tag), (int64_t)strlen(text));
	g_string_append_c(g_string_append(g_string_append_c(record, ':'), text), ',');
}

static void put_scalar(GString *record, const Definition *definition, const Scalar *scalar)
{
	char digits[sizeof "-9223372036854775808"];
	int64_t number = scalar->is_number ? G_STRUCT_MEMBER(const int64_t, definition, scalar->offset) : 0;
	if (number) {
		g_snprintf(digits, sizeof digits, "%" G_GINT64_FORMAT, number);
		put_text(record, scalar->tag, digits);
	} else if (!scalar->is_number) {
		put_text(record, scalar->tag, G_STRUCT_MEMBER(const char *const, definition, scalar->offset));
	}
}

void definition_encode(const Definition *definition, GString *record)
{
	g_string_append_c(g_string_assign(record, definition->name), '\0');
	for (size_t i = 0; i < G_N_ELEMENTS(scalars); i++)
		put_scalar(record, definition, &scalars[i]);
	for (guint i = 0; i < definition->words->len; i++)
		put_text(record, TAG_WORD, definition->words->pdata[i]);
	for (guint i = 0; i < definition->predecessors->len; i++)
		put_text(record, TAG_PREDECESSOR, definition->predecessors->pdata[i]);
	for (guint i = 0; i < definition->parameters->len; i++) {
		const TaskParameter *parameter = definition_parameter(definition, i);
		put_text(record, TAG_PARAMETER, parameter->name);
		put_text(record, (char)parameter->form, parameter->value);
	}
	g_string_append_c(record, '\0');
}

static void take_scalar(Definition *definition, char tag, const char *text)
{
	for (const Scalar *scalar = scalars; scalar < scalars + G_N_ELEMENTS(scalars); scalar++)
		if (scalar->tag == tag && scalar->is_number)
			G_STRUCT_MEMBER(int64_t, definition, scalar->offset) =
				g_ascii_strtoll(text, NULL, 10);
		else if (scalar->tag == tag)
			G_STRUCT_MEMBER(const char *, definition, scalar->offset) = text;
}

static void take_item(Definition *definition, char tag, char *text)
{
	GArray *parameters = definition->parameters;
	if (tag == TAG_WORD) {
		g_ptr_array_add(definition->words, text);
	} else if (tag == TAG_PREDECESSOR) {
		g_ptr_array_add(definition->predecessors, text);
	} else if (tag == TAG_PARAMETER) {
		g_array_append_vals(parameters, &(TaskParameter){ text, "", FORM_TEXT }, 1);
	} else if (g_ascii_isupper(tag) && parameters->len > 0) {
		TaskParameter *last = definition_parameter(definition, parameters->len - 1);
		last->value = text;
		last->form = (Form)tag;
	} else {
		take_scalar(definition, tag, text);
	}
}

Definition definition_decode(const char *record)
{
	size_t name_size = strlen(record) + 1;
	size_t length = name_size + strlen(record + name_size);
	Definition definition = definition_new();
	char *copy = memcpy(g_malloc(length + 1), record, length + 1);
	definition.id = definition.name = definition.decoded = copy;
	for (char *at = copy + name_size, *colon; *at;) {
		size_t size = g_ascii_strtoull(at + 1, &colon, 10);
		if (*colon != ':' || size >= (size_t)(copy + length - (colon + 1)))
			break;
		colon[1 + size] = '\0';
		take_item(&definition, *at, colon + 1);
		at = colon + size + 2;
	}
	return definition;
}
