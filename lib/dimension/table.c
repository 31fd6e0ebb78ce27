#include "dimension/table.h"

#include "dimension/directive.h"
#include "dimension/header.h"
#include "dimension/hierarchy.h"
#include "dimension/records.h"
#include "dimension/refusal.h"
#include "dimension/totals.h"
#include "dimension/where.h"

#include <string.h>

typedef struct {
	Rows *rows;
	const Header *header;
	ElementList *list;
	Span *record;
	bool initials[256]; /* the bytes that a column's name may start with */
	bool has_title;
	size_t previous_filled;
	size_t first_short_row;
} Table;

static bool is_attribute(const Header *header, size_t column)
{
	return column != header->key && header->names[column][0] != '\0';
}

static ElementList *list_for(const Header *header, const char *name, const Rows *rows)
{
	g_autofree const char **fields = g_new0(const char *, header->count);
	for (size_t column = 0, count = 0; column < header->count; column++)
		if (is_attribute(header, column))
			fields[count++] = header->names[column];
	ElementList *list = records_new(name, rows->origin, fields);
	list->column = g_strdup(header->names[header->key]);
	list->semicolons = rows->separator == ';';
	return list;
}

static bool is_column_name(const Header *header, Span cell)
{
	for (char **name = header->names; *name; name++)
		if (span_is_name(cell, *name))
			return true;
	return false;
}

/* In a table of one column, a header cannot be told from an element of that name. */
static bool is_header_again(const Table *table)
{
	const Rows *rows = table->rows;
	if (rows->filled < 2 || rows->filled != table->header->filled)
		return false;
	for (size_t i = 0; i < rows->count; i++)
		if (rows->cells[i].length > 0 && !table->initials[(guchar)rows->cells[i].text[0]])
			return false;
	bool has_key = false;
	for (size_t i = 0; i < rows->count; i++) {
		if (rows->cells[i].length > 0 && !is_column_name(table->header, rows->cells[i]))
			return false;
		has_key |= span_is_name(rows->cells[i], table->list->column);
	}
	return has_key;
}

static bool check_header_again(const Table *table, GError **error)
{
	const Rows *rows = table->rows;
	for (size_t i = 0; i < table->header->count; i++)
		if (!span_is_name(rows_cell(rows, i), table->header->names[i]))
			return refuse(error, rows->origin, rows->line,
				      "the header comes again with its columns in another order; make the "
				      "parts agree");
	return !table->has_title || table->previous_filled != 1 ||
	       refuse(error, rows->origin, rows->line,
		      "the header comes again under what may be a second title; delete that, or this row");
}

/* Files that were joined have them inside. */
static bool is_directive(const Rows *rows, const char *text)
{
	return rows->filled == 1 &&
	       (directive_is_type(rows->cells[0]) || directive_separator(span_of_line(text)));
}

static bool add_row(Table *table, GError **error)
{
	const Rows *rows = table->rows;
	const Header *header = table->header;
	for (size_t column = header->count; column < rows->count; column++)
		if (rows->cells[column].length > 0)
			return refuse(
				error, rows->origin, rows->line,
				"the row has %zu cells and the header on line %zu has %zu; a cell with the "
				"separator in it needs quotes",
				rows->count, header->line, header->count);
	if (rows->count < header->filled)
		table->first_short_row = MIN(table->first_short_row, records_count(table->list));
	table->previous_filled = rows->filled;
	table->record[0] = rows_cell(rows, header->key);
	for (size_t column = 0, cell = 1; column < header->count; column++)
		if (is_attribute(header, column))
			table->record[cell++] = rows_cell(rows, column);
	return records_add(table->list, table->record, rows->line, error);
}

static bool add_rows(Table *table, GError **error)
{
	for (char **name = table->header->names; *name; name++) {
		table->initials[(guchar)g_ascii_tolower(**name)] = true;
		table->initials[(guchar)g_ascii_toupper(**name)] = true;
	}
	while (rows_remain(table->rows)) {
		const char *text = table->rows->next.text;
		if (!rows_read(table->rows, error))
			return false;
		if (table->rows->filled == 0 || is_directive(table->rows, text))
			continue;
		if (!(is_header_again(table) ? check_header_again(table, error) : add_row(table, error)))
			return false;
	}
	return true;
}

/* A table that gives its top a row lists every parent, so one without a row is mistyped or cut off. */
static bool check_parents(const ElementList *list, size_t cell, GError **error)
{
	g_autoptr(GHashTable) is_top = g_hash_table_new(g_str_hash, g_str_equal);
	for (size_t row = 0; row < records_count(list); row++)
		g_hash_table_insert(is_top, (char *)records_cell(list, row, 0),
				    GINT_TO_POINTER(!*records_cell(list, row, cell)));
	bool lists_tops = false;
	size_t stray = SIZE_MAX;
	for (size_t row = 0; row < records_count(list); row++) {
		const char *parent = records_cell(list, row, cell);
		void *top = NULL;
		if (*parent && !g_hash_table_lookup_extended(is_top, parent, NULL, &top))
			stray = MIN(stray, row);
		lists_tops |= *parent && top;
	}
	return !lists_tops || stray == SIZE_MAX ||
	       refuse(error, list->origin, records_line(list, stray),
		      "the parent \"%.80s\" has no row of its own, as other parents have; correct it, or "
		      "give it one",
		      records_cell(list, stray, cell));
}

static bool keep_leaves(ElementList *list, const DimensionSpec *spec, bool *keep, GError **error)
{
	size_t cell;
	if (!records_find(list, "--parent", spec->parent, &cell, error))
		return false;
	if (cell == 0)
		return refuse(error, list->origin, 0, "--parent: %s is the element's own column",
			      spec->parent);
	list->hierarchical = true;
	g_autoptr(Hierarchy) hierarchy = hierarchy_new(list, false);
	for (size_t row = 0; row < records_count(list); row++) {
		const char *parent = records_cell(list, row, cell);
		if (*parent && !hierarchy_link(hierarchy, records_cell(list, row, 0), parent,
					       records_line(list, row), error))
			return false;
	}
	return check_parents(list, cell, error) &&
	       hierarchy_select(hierarchy, spec->under, cell, keep, error);
}

static bool select_rows(const Table *table, const DimensionSpec *spec, GError **error)
{
	bool names_elements = false;
	g_autofree bool *keep = where_apply(table->list, spec->where, &names_elements, error);
	if (!keep || (spec->parent && !keep_leaves(table->list, spec, keep, error)) ||
	    (!names_elements && !totals_exclude(table->list, table->first_short_row, keep, error)))
		return false;
	records_retain(table->list, keep);
	return true;
}

ElementList *table_read(const char *text, const char *separators, const DimensionSpec *spec,
			const char *origin, GError **error)
{
	g_autoptr(Rows) rows = rows_new(text, origin);
	g_autoptr(Header) header =
		header_find(rows, separators, spec->column ? spec->column : spec->name, error);
	if (!header)
		return NULL;
	g_autoptr(ElementList) list = list_for(header, spec->name, rows);
	g_autofree Span *record = g_new(Span, list->width);
	Table table = { .rows = rows,
			.header = header,
			.list = list,
			.record = record,
			.has_title = header->line > 1,
			.first_short_row = SIZE_MAX };
	if (!add_rows(&table, error) || !select_rows(&table, spec, error))
		return NULL;
	return spec->parent ? element_list_unique(g_steal_pointer(&list)) : g_steal_pointer(&list);
}
