#include "dimension/rows.h"

#include "dimension/refusal.h"

#include <csv.h>
#include <string.h>

Rows *rows_new(const char *text, const char *origin)
{
	Rows *rows = g_new0(Rows, 1);
	rows->next = (Position){ text, 1 };
	rows->separator = ',';
	rows->cells = g_new(Span, LIMIT_COLUMNS + 1);
	rows->origin = origin;
	rows->unquoted = g_string_new(NULL);
	return rows;
}

void rows_free(Rows *rows)
{
	if (!rows)
		return;
	g_free(rows->cells);
	g_string_free(rows->unquoted, TRUE);
	g_free(rows);
}

static Position past_line_end(Position position, const char *end)
{
	size_t size = *end == '\r' && end[1] == '\n' ? 2 : *end != '\0';
	return (Position){ end + size, position.line + 1 };
}

Position position_next_line(Position position)
{
	return past_line_end(position, position.text + strcspn(position.text, "\r\n"));
}

/* Returns where the cell ends. */
static const char *add_cell(Rows *rows, const char *text, const char *end, char separator)
{
	const char *cut = memchr(text, separator, (size_t)(end - text));
	cut = cut ? cut : end;
	Span cell = span_trim((Span){ text, (size_t)(cut - text) });
	rows->cells[rows->count++] = cell;
	rows->filled += cell.length > 0;
	return cut;
}

static bool split(Rows *rows, const char *text, const char *end, char separator, GError **error)
{
	while (text <= end && rows->count <= LIMIT_COLUMNS)
		text = add_cell(rows, text, end, separator) + 1;
	return rows->count <= LIMIT_COLUMNS ||
	       refuse(error, rows->origin, rows->line, "the row is past the limit of %d columns",
		      LIMIT_COLUMNS);
}

static void on_cell(void *text, size_t length, void *context)
{
	Rows *rows = context;
	g_string_append_c(g_string_append_len(rows->unquoted, text, (gssize)length), '\0');
}

static void on_row(G_GNUC_UNUSED int terminator, void *context)
{
	((Rows *)context)->complete = true;
}

/* Line by line, because libcsv neither counts lines nor stops at the end of a row. */
static bool unquote(Rows *rows, struct csv_parser *parser, GError **error)
{
	for (rows->complete = false; !rows->complete && rows_remain(rows);) {
		const char *line = rows->next.text;
		rows->next = position_next_line(rows->next);
		size_t size = (size_t)(rows->next.text - line);
		if (csv_parse(parser, line, size, on_cell, on_row, rows) != size)
			return refuse(
				error, rows->origin, rows->line,
				"a quote is left open or out of place; a cell with a quote in it is written "
				"\"like \"\"this\"\"\"");
	}
	return csv_fini(parser, on_cell, on_row, rows) == 0 ||
	       refuse(error, rows->origin, rows->line, "a quote is left open to the end of the file");
}

static bool read_quoted(Rows *rows, GError **error)
{
	struct csv_parser parser;
	csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
	csv_set_delim(&parser, (unsigned char)rows->separator);
	csv_set_blk_size(&parser, 1000);
	/* Files that were joined have byte-order marks inside, and those may stand before a quote. */
	rows->next.text =
		skip_byte_order_mark(rows->next.text, rows->next.text + strnlen(rows->next.text, 3));
	GString *cells = g_string_truncate(rows->unquoted, 0);
	bool sound = unquote(rows, &parser, error);
	csv_free(&parser);
	return sound && split(rows, cells->str, cells->str + cells->len - 1, '\0', error);
}

/* In the midst of a cell, as in 27" screen, a quote is text. Excel's ="007" is not. */
static bool opens_cell(const char *line, const char *quote, char separator)
{
	const char *cell = quote;
	while (cell > line && cell[-1] != separator && cell[-1] != '"')
		cell--;
	Span before = span_trim((Span){ cell, (size_t)(quote - cell) });
	return before.length == 0 || (before.length == 1 && *before.text == '=');
}

/* A line without quoted cells leaves libcsv nothing to decide, and is cut where it lies. */
bool rows_read(Rows *rows, GError **error)
{
	rows->count = rows->filled = 0;
	rows->line = rows->next.line;
	const char *start = rows->next.text;
	const char *end = start + strcspn(start, "\"\r\n");
	for (; *end == '"'; end += 1 + strcspn(end + 1, "\"\r\n"))
		if (opens_cell(start, end, rows->separator))
			return read_quoted(rows, error);
	rows->next = past_line_end(rows->next, end);
	return split(rows, start, end, rows->separator, error);
}

Span rows_cell(const Rows *rows, size_t index)
{
	return index < rows->count ? rows->cells[index] : span_of("");
}
