#include "pipe/title.h"

#include "dimension/header.h"
#include "dimension/refusal.h"

#include <string.h>

enum {
	WITNESSES = 3,
};

void title_skip(Search *search)
{
	const char *end = memrchr(search->rest.text, '\n', MIN(search->rest.length, LIMIT_HEADER_BYTES));
	if (!end || search->layout->nul_separated)
		return;
	bool is_all = search->last && search->rest.length <= LIMIT_HEADER_BYTES;
	g_autofree char *text = g_strndup(search->rest.text,
					  is_all ? search->rest.length : (size_t)(end - search->rest.text));
	g_autoptr(Rows) rows = rows_new(text, search->layout->origin);
	char only[] = { search->probe.separator, '\0' };
	g_autoptr(Header) header = header_find(rows, search->probe.any_separator ? USUAL_SEPARATORS : only,
					       search->layout->name, NULL);
	Position position = { text, 1 };
	while (header && position.line < header->line)
		position = position_next_line(position);
	const char *start = search->rest.text + (position.text - text);
	for (Span row; search_peek(search, &row) && row.text + row.length <= start;)
		search_pass(search, row);
}

/* A title is a phrase or stands apart, above rows that are wider or name the column again. */
static bool looks_like_title(const Search *search, Span row)
{
	Search below = *search;
	search_pass(&below, row);
	Span next, content = span_trim(row);
	Cells cells = cells_read(&search->probe, row, NULL);
	if (cells.filled == 1 && cells.first_filled == 1 &&
	    (cells.count > 1 || memchr(content.text, ' ', content.length)))
		return search_wider(below, 1).length > 0;
	if (!search_peek(&below, &next) || !search_is_empty(&below, next) ||
	    !search_skip_empty(&below, &next))
		return false;
	if (cells.count > 1 && cells_read(&search->probe, next, search->layout->name).column)
		return true;
	next = search_wider(below, cells.count);
	if (next.length == 0)
		return false;
	/* Decimal commas make a row seem wider than it is. */
	for (const char *separator = cells.separators; *separator; separator++) {
		Dialect own = dialect_with(search->probe, *separator);
		if (cells_read(&own, next, NULL).count == cells_read(&own, row, NULL).count)
			return false;
	}
	return true;
}

/* A word alone is the header of one column, unless the first rows under it all have several. */
static HeadStatus judge_lone_cell(Search below, Span row)
{
	int wider = 0;
	search_pass(&below, row);
	for (; wider < WITNESSES && search_skip_empty(&below, &row); search_pass(&below, row), wider++) {
		Cells cells = cells_read(&below.probe, row, NULL);
		if (wider > 0
			    ? cells.count < 2
			    : cells.filled < 2 || (!cells.separators[1] && row_has_only_decimal_commas(row)))
			return HEAD_READ;
	}
	return wider < WITNESSES && below.may_grow ? HEAD_UNFINISHED : wider > 0 ? HEAD_REFUSED : HEAD_READ;
}

HeadStatus title_check(const Search *search, Span row, GError **error)
{
	if (search->layout->format == FORMAT_LINES)
		return HEAD_READ;
	HeadStatus status = looks_like_title(search, row)                      ? HEAD_REFUSED
			    : cells_read(&search->probe, row, NULL).count == 1 ? judge_lone_cell(*search, row)
									       : HEAD_READ;
	if (status == HEAD_REFUSED)
		search_refuse(search, error,
			      "looks like a title; remove what is above the header, or say --format lines if "
			      "this is the header");
	return status;
}
