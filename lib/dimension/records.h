/* The inside of an ElementList, for this folder only.
 *
 * A row is a record as it was read. Dropping repeats keeps every row and notes which ones stand as elements,
 * so that a repeat's attributes can still be weighed and checked. Cell 0 of a row is its text, and cell N its
 * Nth field. */
#pragma once

#include "dimension/list.h"
#include "dimension/span.h"

#include <stdint.h>

struct ElementList {
	char *name;   /* the dimension's; NULL in a cross product */
	char *column; /* the header of the element's column, in a table */
	char *origin;
	char **fields;
	size_t width;       /* cells in a row */
	bool semicolons;    /* its separator hints at decimal commas */
	bool hierarchical;  /* a repeat is one leaf under another parent, and weighs nothing more */
	GPtrArray *factors; /* of a cross product, the lists that were crossed */

	GString *arena;
	GArray *offsets; /* uint32_t for each row, and one for the end */
	GArray *lines;   /* uint32_t for each row, or empty */

	/* NULL while every row is an element. */
	uint32_t *row_of_element;
	uint32_t *element_of_row;
	size_t element_count;
};

/* Copies its arguments. `fields` is NULL-terminated, or NULL for none. */
ElementList *records_new(const char *name, const char *origin, const char *const *fields);
/* Adds a row of list->width cells. `line` is 0 for all rows or for none. Fails past the limits. */
bool records_add(ElementList *list, const Span *cells, size_t line, GError **error);
/* Drops the rows for which `keep` is false. */
void records_retain(ElementList *list, const bool *keep);

static inline size_t records_count(const ElementList *list)
{
	return list->offsets->len - 1;
}

static inline size_t records_row(const ElementList *list, size_t element)
{
	return list->row_of_element ? list->row_of_element[element] : element;
}

static inline size_t records_element(const ElementList *list, size_t row)
{
	return list->element_of_row ? list->element_of_row[row] : row;
}

const char *records_cell(const ElementList *list, size_t row, size_t cell);
size_t records_line(const ElementList *list, size_t row);

/* Finds the cell that an attribute's, a column's or a dimension's name means. The error names `option`. */
bool records_find(const ElementList *list, const char *option, const char *name, size_t *cell,
		  GError **error);
/* The dimension that a cell came from. *row becomes the row there. */
const ElementList *records_source(const ElementList *list, size_t cell, size_t *row);

/* Numbers the distinct values of a cell from 0, in order of appearance. The caller frees the array, which
 * has each row's number. */
uint32_t *records_group(const ElementList *list, size_t cell, size_t *group_count);
