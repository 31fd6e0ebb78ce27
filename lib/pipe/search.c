#include "pipe/search.h"

#include "dimension/refusal.h"

#include <inttypes.h>
#include <string.h>

Cells cells_read(const Dialect *dialect, Span row, const char *name)
{
	Cells cells = { 0 };
	for (Span rest = row_without_terminator(dialect, row), cell; rest.text;) {
		row_take_cell(dialect, &rest, &cell);
		cell = cell_content(cell);
		cells.count++;
		if (cell.length > 0 && cells.filled++ == 0)
			cells.first_filled = cells.count;
		if (name && span_is_name(cell, name)) {
			cells.has_twin = cells.column > 0;
			cells.column = cells.count;
		}
		if (rest.text && !strchr(cells.separators, rest.text[-1]))
			cells.separators[strlen(cells.separators)] = rest.text[-1];
	}
	return cells;
}

/* A time takes no comma, and only thousands take a second one. */
bool row_has_only_decimal_commas(Span row)
{
	const char *last = row.text + row.length - 1, *comma = NULL;
	bool is_time = false;
	for (const char *at = row.text; at <= last; at++) {
		if (*at == ',' &&
		    (at == row.text || at == last || !g_ascii_isdigit(at[-1]) || !g_ascii_isdigit(at[1]) ||
		     is_time || (comma && at - comma != sizeof "000")))
			return false;
		is_time = *at == ':' || (is_time && *at != ' ');
		comma = *at == ',' ? at : *at == ' ' ? NULL : comma;
	}
	return memchr(row.text, ',', row.length) != NULL;
}

Dialect dialect_with(Dialect dialect, char separator)
{
	dialect.separator = separator;
	dialect.any_separator = false;
	return dialect;
}

bool search_peek(const Search *search, Span *row)
{
	return row_find(&search->probe, search->rest, search->last, row) == ROW_SOUND;
}

void search_pass(Search *search, Span row)
{
	search->rest = (Span){ row.text + row.length, search->rest.length - row.length };
	search->number++;
}

bool search_is_empty(const Search *search, Span row)
{
	return cells_read(&search->probe, row, NULL).filled == 0;
}

bool search_skip_empty(Search *search, Span *row)
{
	while (search_peek(search, row)) {
		if (search->number > LIMIT_HEADER_LINE || !search_is_empty(search, *row))
			return true;
		search_pass(search, *row);
	}
	return false;
}

Span search_wider(Search search, size_t filled)
{
	for (Span row; search.number <= LIMIT_HEADER_LINE && search_peek(&search, &row);
	     search_pass(&search, row))
		if (cells_read(&search.probe, row, NULL).filled > filled)
			return row;
	return span_of("");
}

bool search_refuse(const Search *search, GError **error, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	g_autofree char *cause = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	return refuse(error, search->layout->origin, 0, "row %" PRId64 " %s", search->number, cause);
}
