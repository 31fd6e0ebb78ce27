#include "base/name.h"
#include "dimension/records.h"
#include "dimension/refusal.h"

#include <string.h>

ElementList *records_new(const char *name, const char *origin, const char *const *fields)
{
	ElementList *list = g_new0(ElementList, 1);
	list->name = g_strdup(name);
	list->origin = g_strdup(origin);
	list->fields = fields ? g_strdupv((char **)fields) : g_new0(char *, 1);
	list->width = 1 + g_strv_length(list->fields);
	list->arena = g_string_new(NULL);
	list->offsets = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	list->lines = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	uint32_t start = 0;
	g_array_append_val(list->offsets, start);
	return list;
}

void element_list_free(ElementList *list)
{
	if (!list)
		return;
	g_free(list->name);
	g_free(list->column);
	g_free(list->origin);
	g_strfreev(list->fields);
	g_clear_pointer(&list->factors, g_ptr_array_unref);
	g_string_free(list->arena, TRUE);
	g_array_unref(list->offsets);
	g_array_unref(list->lines);
	g_free(list->row_of_element);
	g_free(list->element_of_row);
	g_free(list);
}

static uint32_t *offsets_from(const ElementList *list, size_t row)
{
	return &g_array_index(list->offsets, uint32_t, row);
}

bool records_add(ElementList *list, const Span *cells, size_t line, GError **error)
{
	size_t start = list->arena->len;
	size_t end = start;
	for (size_t i = 0; i < list->width; i++)
		end += cells[i].length + 1;
	if (cells[0].length > LIMIT_ELEMENT_BYTES)
		return refuse_long_element(error, list->origin, line);
	if (end > LIMIT_LIST_BYTES || records_count(list) == LIMIT_ELEMENTS)
		return refuse_long_list(error, list->origin);

	char *out = g_string_set_size(list->arena, end)->str + start;
	for (size_t i = 0; i < list->width; i++) {
		out = mempcpy(out, cells[i].text, cells[i].length);
		*out++ = '\0';
	}
	g_array_append_vals(list->offsets, &(uint32_t){ (uint32_t)end }, 1);
	if (line > 0)
		g_array_append_vals(list->lines, &(uint32_t){ (uint32_t)line }, 1);
	return true;
}

void records_retain(ElementList *list, const bool *keep)
{
	const bool *first_dropped = memchr(keep, false, records_count(list));
	if (!first_dropped)
		return;
	uint32_t *offsets = offsets_from(list, 0);
	size_t kept = (size_t)(first_dropped - keep);
	for (size_t row = kept; row < records_count(list); row++) {
		if (!keep[row])
			continue;
		uint32_t size = offsets[row + 1] - offsets[row];
		memmove(list->arena->str + offsets[kept], list->arena->str + offsets[row], size);
		if (list->lines->len > 0)
			g_array_index(list->lines, uint32_t, kept) = (uint32_t)records_line(list, row);
		offsets[kept + 1] = offsets[kept] + size;
		kept++;
	}
	g_string_truncate(list->arena, offsets[kept]);
	g_array_set_size(list->offsets, (guint)kept + 1);
}

const char *records_cell(const ElementList *list, size_t row, size_t cell)
{
	const char *text = list->arena->str + *offsets_from(list, row);
	while (cell-- > 0)
		text += strlen(text) + 1;
	return text;
}

size_t records_line(const ElementList *list, size_t row)
{
	return list->lines->len > 0 ? g_array_index(list->lines, uint32_t, row) : 0;
}

static bool is_called(const ElementList *list, const char *name)
{
	return (list->name && name_equal(list->name, name)) ||
	       (list->column && name_equal(list->column, name));
}

bool records_find(const ElementList *list, const char *option, const char *name, size_t *cell, GError **error)
{
	for (*cell = 1; *cell < list->width; ++*cell)
		if (name_equal(list->fields[*cell - 1], name))
			return true;
	for (*cell = 1; list->factors && *cell <= list->factors->len; ++*cell)
		if (is_called(list->factors->pdata[*cell - 1], name))
			return true;
	*cell = 0;
	if (is_called(list, name))
		return true;
	g_autofree char *known = g_strjoinv(", ", list->fields);
	return refuse(error, list->origin, 0, "%s: there is no attribute \"%s\"; it has %.1000s", option,
		      name, *known ? known : "no attributes");
}

const ElementList *records_source(const ElementList *list, size_t cell, size_t *row)
{
	if (!list->factors)
		return list;
	size_t first_attribute = list->width;
	for (size_t i = list->factors->len, rest = *row; i-- > 0;) {
		const ElementList *factor = list->factors->pdata[i];
		size_t count = element_list_count(factor);
		first_attribute -= factor->width - 1;
		if (count > 0 && (cell == i + 1 || cell >= first_attribute)) {
			*row = records_row(factor, rest % count);
			return factor;
		}
		rest /= MAX(count, 1);
	}
	return list;
}

size_t element_list_count(const ElementList *list)
{
	return list->row_of_element ? list->element_count : records_count(list);
}

const char *const *element_list_fields(const ElementList *list)
{
	return (const char *const *)list->fields;
}

const char *element_list_record(const ElementList *list, size_t index, size_t *size)
{
	const uint32_t *offsets = offsets_from(list, records_row(list, index));
	if (size)
		*size = offsets[1] - offsets[0];
	return list->arena->str + offsets[0];
}
