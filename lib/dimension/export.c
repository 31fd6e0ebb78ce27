#include "dimension/export.h"

#include "dimension/hierarchy.h"
#include "dimension/records.h"
#include "dimension/refusal.h"
#include "dimension/rows.h"
#include "dimension/where.h"

#include <string.h>

typedef struct {
	const char *name;
	size_t line;
	bool consolidated;
	GPtrArray *values; /* by attribute, with NULL where there is none; or NULL */
} Member;

typedef struct {
	const char *child;
	const char *parent;
	size_t line;
} Component;

typedef struct {
	Rows *rows;
	GStringChunk *strings;
	GArray *members;
	GArray *components;
	GPtrArray *attributes;
	GHashTable *attribute_numbers; /* from 1 */
	GHashTable *member_numbers;    /* from 1 */
	GHashTable *numeric;           /* the names of such attributes */
	size_t value_slots;
} Export;

static void member_clear(void *member)
{
	g_clear_pointer(&((Member *)member)->values, g_ptr_array_unref);
}

static void export_clear(Export *export)
{
	rows_free(export->rows);
	g_string_chunk_free(export->strings);
	g_array_unref(export->members);
	g_array_unref(export->components);
	g_ptr_array_unref(export->attributes);
	g_hash_table_unref(export->attribute_numbers);
	g_hash_table_unref(export->member_numbers);
	g_hash_table_unref(export->numeric);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Export, export_clear)

static bool has_prefix(Span cell, const char *prefix)
{
	return cell.length >= strlen(prefix) && g_ascii_strncasecmp(cell.text, prefix, strlen(prefix)) == 0;
}

/* Keeps a cell of the current row, without `prefix` if it has that. */
static char *keep_cell(Export *export, size_t index, const char *prefix)
{
	Span cell = rows_cell(export->rows, index);
	size_t skipped = has_prefix(cell, prefix) ? strlen(prefix) : 0;
	return g_string_chunk_insert_len(export->strings, cell.text + skipped,
					 (gssize)(cell.length - skipped));
}

/* The capital of a cell that is one letter, or NUL. */
static char letter_of(Span cell)
{
	return cell.length == 1 ? g_ascii_toupper(*cell.text) : '\0';
}

static bool add_member(Export *export, char type)
{
	Member member = { keep_cell(export, 1, ""), export->rows->line, type == 'C', NULL };
	g_array_append_val(export->members, member);
	return type && strchr("NSC", type);
}

static bool add_component(Export *export, const char *parent)
{
	Component component = { keep_cell(export, 1, ""), parent, export->rows->line };
	g_array_append_val(export->components, component);
	return *parent != '\0';
}

static bool take_cma_row(Export *export)
{
	Span type = export->rows->cells[0];
	if (type.length > 0)
		return add_member(export, letter_of(type));
	GArray *members = export->members;
	const Member *parent = members->len > 0 ? &g_array_index(members, Member, members->len - 1) : NULL;
	return parent && parent->consolidated && add_component(export, parent->name);
}

static size_t attribute_index(Export *export, char *name)
{
	size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(export->attribute_numbers, name));
	if (number > 0)
		return number - 1;
	g_ptr_array_add(export->attributes, name);
	g_hash_table_insert(export->attribute_numbers, name, GSIZE_TO_POINTER(export->attributes->len));
	return export->attributes->len - 1;
}

/* A value may itself begin like a prefix, so the attribute's name says whether the row has prefixes. */
static bool add_value(Export *export)
{
	size_t number =
		GPOINTER_TO_SIZE(g_hash_table_lookup(export->member_numbers, keep_cell(export, 1, "")));
	if (number == 0)
		return false;
	Member *member = &g_array_index(export->members, Member, number - 1);
	bool prefixed = has_prefix(rows_cell(export->rows, 2), "Attr Name-");
	size_t index = attribute_index(export, keep_cell(export, 2, "Attr Name-"));
	if (!member->values)
		member->values = g_ptr_array_new();
	for (; member->values->len <= index; export->value_slots++)
		g_ptr_array_add(member->values, NULL);
	member->values->pdata[index] = keep_cell(export, 3, prefixed ? "Attr Value-" : "");
	return true;
}

static bool take_bedrock_row(Export *export)
{
	switch (letter_of(export->rows->cells[0])) {
	case 'A':
		attribute_index(export, keep_cell(export, 1, ""));
		if (span_is_name(rows_cell(export->rows, 2), "AN"))
			g_hash_table_add(export->numeric, keep_cell(export, 1, ""));
		return true;
	case 'E':
		g_hash_table_insert(export->member_numbers, keep_cell(export, 1, ""),
				    GSIZE_TO_POINTER(export->members->len + 1));
		return add_member(export, letter_of(span_of(keep_cell(export, 2, "Type-"))));
	case 'P':
		return add_component(
			export, keep_cell(export, 2,
					  has_prefix(rows_cell(export->rows, 3), "Type-") ? "Parent-" : ""));
	case 'V':
		return add_value(export);
	default:
		return false;
	}
}

/* Whether the line has a first cell of `type`, or of any one letter, with some separator, which stays set. */
static bool starts_with_type(Rows *rows, Position at, const char *type)
{
	for (const char *separator = USUAL_SEPARATORS; *separator; separator++) {
		rows->next = at;
		rows->separator = *separator;
		if (rows_read(rows, NULL) && rows->filled > 1 &&
		    (type ? span_is_name(rows->cells[0], type) : letter_of(rows->cells[0]) != '\0'))
			return true;
	}
	return false;
}

/* A line with a bad quote may be an element's, and must be refused rather than skipped. */
static bool is_title(Rows *rows, Position at)
{
	if (starts_with_type(rows, at, NULL))
		return false;
	rows->next = at;
	rows->separator = ',';
	return rows_read(rows, NULL) && (rows->filled == 0 || rows->cells[0].length > 0);
}

static bool skip_bedrock_header(Rows *rows)
{
	for (Position at = rows->next; *at.text && at.line <= LIMIT_HEADER_LINE; at = position_next_line(at))
		if (starts_with_type(rows, at, "Line_Type") && span_is_name(rows_cell(rows, 2), "Value_1"))
			return true;
	return false;
}

bool export_rule_out(const char *text, const char *origin, GError **error)
{
	g_autoptr(Rows) rows = rows_new(text, origin);
	return !skip_bedrock_header(rows) ||
	       refuse(error, origin, rows->line, "this is a Bedrock export; use --format bedrock");
}

static void skip_title(Rows *rows)
{
	Position start = rows->next;
	if (skip_bedrock_header(rows))
		return;
	Position at = start;
	while (*at.text && at.line <= LIMIT_HEADER_LINE && is_title(rows, at))
		at = position_next_line(at);
	rows->next = *at.text && at.line <= LIMIT_HEADER_LINE ? at : start;
}

static bool read_rows(Export *export, Format format, GError **error)
{
	static const char CMA[] =
		"an Architect export: N,name or S,name or C,name, or ,child,weight under a C line";
	static const char BEDROCK[] =
		"a Bedrock export: A,attribute or E,element,type or P,element,parent, or "
		"V,element,attribute,value after that element's E line";
	Rows *rows = export->rows;
	for (skip_title(rows); rows_remain(rows);) {
		if (!rows_read(rows, error))
			return false;
		if (rows->filled == 0)
			continue;
		if (rows_cell(rows, 1).length == 0 ||
		    !(format == FORMAT_CMA ? take_cma_row : take_bedrock_row)(export))
			return refuse(error, rows->origin, rows->line, "this is not a line of %s",
				      format == FORMAT_CMA ? CMA : BEDROCK);
		if (export->value_slots > LIMIT_LIST_BYTES / sizeof(char *))
			return refuse_long_list(error, rows->origin);
	}
	return true;
}

/* Bedrock's first line counts the elements, which shows an export that was cut off. */
static bool check_count(const Export *export, const char *text, GError **error)
{
	static const char LABEL[] = "Total elements=";
	const char *label = g_strstr_len(text, (gssize)strcspn(text, "\r\n"), LABEL);
	guint64 stated = label ? g_ascii_strtoull(label + strlen(LABEL), NULL, 10) : 0;
	return export->members->len >= stated ||
	       refuse(error, export->rows->origin, 1,
		      "the export has %u of the %" G_GUINT64_FORMAT
		      " elements that this line counts; export it again or, if the rest "
		      "were removed on purpose, delete this line",
		      export->members->len, stated);
}

/* Bedrock writes no line for a value that is empty or 0. */
static bool add_record(const Export *export, ElementList *list, const Member *member, GError **error)
{
	g_autofree Span *cells = g_new(Span, list->width);
	cells[0] = span_of(member->name);
	for (size_t i = 0; i + 1 < list->width; i++) {
		const char *value =
			member->values && i < member->values->len ? member->values->pdata[i] : NULL;
		if (!value)
			value = g_hash_table_contains(export->numeric, list->fields[i]) ? "0" : "";
		cells[i + 1] = span_of(value);
	}
	return records_add(list, cells, member->line, error);
}

/* A child that has no line of its own is a leaf, and comes after those that have. */
static bool link_members(const Export *export, ElementList *list, Hierarchy *hierarchy, GError **error)
{
	for (size_t i = 0; i < export->members->len; i++) {
		const Member *member = &g_array_index(export->members, Member, i);
		if (!hierarchy_has(hierarchy, member->name) && !add_record(export, list, member, error))
			return false;
		hierarchy_declare(hierarchy, member->name, member->consolidated);
	}
	for (size_t i = 0; i < export->components->len; i++) {
		const Component *link = &g_array_index(export->components, Component, i);
		if (!hierarchy_has(hierarchy, link->child) &&
		    !add_record(export, list, &(Member){ .name = link->child, .line = link->line }, error))
			return false;
		if (!hierarchy_link(hierarchy, link->child, link->parent, link->line, error))
			return false;
	}
	return true;
}

ElementList *export_read(const char *text, Format format, const DimensionSpec *spec, const char *origin,
			 GError **error)
{
	g_auto(Export) export = {
		.rows = rows_new(text, origin),
		.strings = g_string_chunk_new(65536),
		.members = g_array_new(FALSE, FALSE, sizeof(Member)),
		.components = g_array_new(FALSE, FALSE, sizeof(Component)),
		.attributes = g_ptr_array_new(),
		.attribute_numbers = g_hash_table_new(g_str_hash, g_str_equal),
		.numeric = g_hash_table_new(g_str_hash, g_str_equal),
		.member_numbers = g_hash_table_new(g_str_hash, g_str_equal),
	};
	g_array_set_clear_func(export.members, member_clear);
	if (!read_rows(&export, format, error) || !check_count(&export, text, error))
		return NULL;
	g_ptr_array_add(export.attributes, NULL);
	g_autoptr(ElementList) list =
		records_new(spec->name, origin, (const char *const *)export.attributes->pdata);
	g_autoptr(Hierarchy) hierarchy = hierarchy_new(list, true);
	if (!link_members(&export, list, hierarchy, error))
		return NULL;
	g_autofree bool *keep = where_apply(list, spec->where, NULL, error);
	if (!keep || !hierarchy_select(hierarchy, spec->under, 0, keep, error))
		return NULL;
	records_retain(list, keep);
	return g_steal_pointer(&list);
}
