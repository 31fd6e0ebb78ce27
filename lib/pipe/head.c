#include "pipe/head.h"

#include "dimension/directive.h"
#include "pipe/dialect.h"
#include "pipe/framing.h"
#include "pipe/title.h"

static void skip_directive(Search *search)
{
	Span row;
	char named = search_peek(search, &row) ? directive_separator(row) : '\0';
	/* Where = separates, "sep" is a cell like any other. */
	if (!named || (search->probe.separator == '=' && named != '='))
		return;
	if (search->probe.any_separator)
		search->probe = dialect_with(search->probe, named);
	search_pass(search, row);
}

static bool take_header(const Search *search, Head *head, GError **error)
{
	Dialect dialect = head->dialect;
	RowStatus status = row_find(&dialect, search->rest, true, &head->header);
	head->rows_above = search->number - 1;
	if (status != ROW_SOUND)
		return row_refuse(error, search->layout->origin, search->number, &dialect, status);
	return head->header.length <= LIMIT_HEADER_BYTES ||
	       search_refuse(search, error, "is longer than the limit of %d MiB for a header",
			     LIMIT_HEADER_BYTES >> 20);
}

/* No whole row with anything in it has come. */
static HeadStatus lack_row(const Search *search, Head *head, GError **error)
{
	if (search->may_grow)
		return HEAD_UNFINISHED;
	if (search->rest.length > 0 || !search->last) {
		if (framing_check_terminator(search, search->rest, error))
			row_refuse(error, search->layout->origin, search->number, &search->probe,
				   ROW_TOO_LONG);
		return HEAD_REFUSED;
	}
	head->dialect = search->probe;
	if (search->layout->header_row)
		head->header = search->rest;
	return HEAD_READ;
}

static HeadStatus read_header(Search *search, Span row, Head *head, GError **error)
{
	const char *name = search->layout->name;
	Cells cells = cells_read(&search->probe, row, name);
	if (cells.filled == 0) {
		search_refuse(search, error, "is empty, as are all above it, so there is no header");
		return HEAD_REFUSED;
	}
	if (name && (!cells.column || cells.filled < 2))
		title_skip(search);
	search_peek(search, &row);
	bool is_candidate = !name || cells_read(&search->probe, row, name).column;
	HeadStatus status = is_candidate ? title_check(search, row, error) : HEAD_READ;
	if (status != HEAD_READ)
		return status;
	if (!dialect_settle(search, row, &head->dialect, error))
		return name && search->may_grow ? HEAD_NOT_FOUND : HEAD_REFUSED;
	/* The row below may show that this one is a title, and no child would start without it. */
	Search below = *search;
	search_pass(&below, row);
	if (!search_skip_empty(&below, &row) && search->may_grow)
		return HEAD_UNFINISHED;
	return take_header(search, head, error) ? HEAD_READ : HEAD_REFUSED;
}

HeadStatus head_read(const Layout *layout, Span text, bool last, Head *head, GError **error)
{
	Search search = { layout, dialect_probe(layout), text, last, !last && text.length <= LIMIT_ROW_BYTES,
			  1 };
	if (!framing_check_encoding(layout, text, error))
		return HEAD_REFUSED;
	if (layout->header_row || layout->column)
		skip_directive(&search);
	*head = (Head){ .rows_above = search.number - 1, .header = { search.rest.text, 0 } };
	Span row;
	if (!search_skip_empty(&search, &row))
		return lack_row(&search, head, error);
	if (!framing_check_terminator(&search, row, error))
		return HEAD_REFUSED;
	if (!layout->header_row)
		return dialect_settle(&search, row, &head->dialect, error) ? HEAD_READ : HEAD_REFUSED;

	return read_header(&search, row, head, error);
}
