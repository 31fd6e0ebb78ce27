#include "pipe/head.h"

#include "dimension/header.h"
#include "dimension/refusal.h"

#include <inttypes.h>
#include <string.h>

enum {
	LIMIT_HEADER_BYTES = 1 << 20,
	SHOWN_BYTES = 500,
};

typedef struct {
	const Layout *layout;
	Dialect probe; /* with every separator that is still possible */
	Span rest;     /* from the row in question on */
	bool last;
	bool may_grow;  /* it is neither the last nor past the longest row */
	int64_t number; /* of that row */
} Search;

/* One row, cut at one separator or at all. */
typedef struct {
	size_t count;
	size_t filled;
	size_t first_filled;
	size_t column; /* of the name that was sought, or 0 */
	bool has_twin;
	char separators[sizeof USUAL_SEPARATORS];
} Cells;

static Cells read_cells(const Dialect *dialect, Span row, const char *name)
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

static Dialect with_separator(Dialect dialect, char separator)
{
	dialect.separator = separator;
	dialect.any_separator = false;
	return dialect;
}

static bool peek(const Search *search, Span *row)
{
	return row_find(&search->probe, search->rest, search->last, row) == ROW_SOUND;
}

static void pass(Search *search, Span row)
{
	search->rest = (Span){ row.text + row.length, search->rest.length - row.length };
	search->number++;
}

static bool is_empty(const Search *search, Span row)
{
	return read_cells(&search->probe, row, NULL).filled == 0;
}

/* Excel's way to name the separator. Returns it, or 0. */
static char named_separator(Span row)
{
	Span content = cell_content(row);
	if (content.length < 4 || content.length > 5 || g_ascii_strncasecmp(content.text, "sep=", 4) != 0)
		return '\0';
	/* A tab or a space was trimmed. */
	const char *named = content.text + 4;
	return named < row.text + row.length && !strchr("\"\r\n", *named) ? *named : '\0';
}

static void skip_directive(Search *search)
{
	Span row;
	char named = peek(search, &row) ? named_separator(row) : '\0';
	if (named && search->probe.any_separator)
		search->probe = with_separator(search->probe, named);
	if (named)
		pass(search, row);
}

/* Returns whether a row has come that has something in it, or is out of reach. */
static bool skip_empty_rows(Search *search, Span *row)
{
	while (peek(search, row)) {
		if (search->number > LIMIT_HEADER_LINE || !is_empty(search, *row))
			return true;
		pass(search, *row);
	}
	return false;
}

/* The first row within reach that has more cells filled, or else an empty span. */
static Span wider_row(Search search, size_t filled)
{
	for (Span row; search.number <= LIMIT_HEADER_LINE && peek(&search, &row); pass(&search, row))
		if (read_cells(&search.probe, row, NULL).filled > filled)
			return row;
	return span_of("");
}

/* Moves on to where a dimension's table would have its header, if anywhere. */
static void skip_title(Search *search)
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
	for (Span row; peek(search, &row) && row.text + row.length <= start;)
		pass(search, row);
}

G_GNUC_PRINTF(3, 4) static bool refuse_row(const Search *search, GError **error, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	g_autofree char *cause = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	return refuse(error, search->layout->origin, 0, "row %" PRId64 " %s", search->number, cause);
}

static bool refuse_name(const Search *search, Span row, GError **error)
{
	Span wide = wider_row(*search, 1);
	Span shown = span_trim(wide.length > 0 ? wide : row);
	return refuse(error, search->layout->origin, 0, "there is no column \"%s\" in the header \"%.*s\"%s",
		      search->layout->name, (int)MIN(shown.length, SHOWN_BYTES), shown.text,
		      wide.length > 0
			      ? ""
			      : "; if that has several columns, name what is between them with --separator");
}

static bool refuse_ambiguity(const Search *search, const char *separators, GError **error)
{
	char first[] = { separators[0], '\0' }, second[] = { separators[1], '\0' };
	return refuse_row(search, error, "has both '%s' and '%s'; name the separator with --separator",
			  *first == '\t' ? "\\t" : first, *second == '\t' ? "\\t" : second);
}

static bool find_named_column(const Search *search, Span row, Dialect *dialect, GError **error)
{
	const char *name = search->layout->name;
	Cells all = read_cells(&search->probe, row, name), chosen = all;
	char fitting[sizeof USUAL_SEPARATORS] = "";
	for (const char *separator = all.separators; *separator; separator++) {
		Dialect trial = with_separator(search->probe, *separator);
		Cells cells = read_cells(&trial, row, name);
		if (cells.column) {
			fitting[strlen(fitting)] = *separator;
			chosen = cells;
		}
	}
	if (!chosen.column || (*all.separators && !*fitting))
		return refuse_name(search, row, error);
	if (fitting[1])
		return refuse_ambiguity(search, fitting, error);
	if (chosen.has_twin)
		return refuse_row(search, error, "has two columns called \"%s\"; give --by the number of one",
				  name);
	dialect->column = chosen.column;
	dialect->separator = *fitting ? *fitting : dialect->separator;
	return true;
}

static bool may_have_columns(Span row)
{
	row = span_trim(row);
	for (size_t i = 0; i < row.length && *row.text != '"'; i++)
		if (g_ascii_iscntrl(row.text[i]) || strchr(" :=^~", row.text[i]))
			return true;
	return false;
}

static bool find_numbered_column(const Search *search, Span row, Dialect *dialect, GError **error)
{
	size_t column = dialect->column = search->layout->column;
	g_autofree char *digits = g_strdup_printf("%zu", column);
	Cells cells = read_cells(&search->probe, row, search->layout->header_row ? digits : NULL);
	if (cells.separators[1])
		return refuse_ambiguity(search, cells.separators, error);
	if (!*cells.separators && dialect->is_guessed &&
	    (column > 1 || may_have_columns(row_without_terminator(dialect, row))))
		return refuse_row(search, error,
				  "has no comma, semicolon, tab or | to show the columns; name the separator "
				  "with --separator or, if this is a title, remove it");
	if (cells.column && cells.column != column)
		return refuse_row(search, error,
				  "calls column %zu \"%zu\", but --by takes digits for a column's number; "
				  "say --by %zu if that one is meant",
				  cells.column, column, cells.column);
	dialect->separator = *cells.separators ? *cells.separators : dialect->separator;
	return !search->layout->header_row || cells.count >= column ||
	       row_refuse(error, search->layout->origin, search->number, dialect, ROW_LACKS_COLUMN);
}

/* Blocks need the separator only to tell where a quote opens a cell. */
static void settle_for_blocks(const Search *search, Span row, Dialect *dialect)
{
	Cells cells = read_cells(&search->probe, row, NULL);
	bool is_clear = *cells.separators && !cells.separators[1] && dialect->quoting == QUOTES_ARE_CSV;
	dialect->separator = *cells.separators ? *cells.separators : search->probe.separator;
	dialect->any_separator = search->probe.any_separator && !is_clear;
	bool is_json = row.length > 2 && memcmp(row.text, "{\"", 2) == 0;
	if (is_json && dialect->quoting == QUOTES_MAY_JOIN)
		dialect->quoting = QUOTES_ARE_TEXT;
}

/* A title is a phrase or stands apart, above rows that are wider or name the column again. */
static bool looks_like_title(const Search *search, Span row)
{
	Search below = *search;
	pass(&below, row);
	Span next, content = span_trim(row);
	Cells cells = read_cells(&search->probe, row, NULL);
	if (cells.filled == 1 && cells.first_filled == 1 &&
	    (cells.count > 1 || memchr(content.text, ' ', content.length)))
		return wider_row(below, 1).length > 0;
	if (!peek(&below, &next) || !is_empty(&below, next) || !skip_empty_rows(&below, &next))
		return false;
	if (cells.count > 1 && read_cells(&search->probe, next, search->layout->name).column)
		return true;
	next = wider_row(below, cells.count);
	if (next.length == 0)
		return false;
	/* Decimal commas make a row seem wider than it is. */
	for (const char *separator = cells.separators; *separator; separator++) {
		Dialect own = with_separator(search->probe, *separator);
		if (read_cells(&own, next, NULL).count == read_cells(&own, row, NULL).count)
			return false;
	}
	return true;
}

static bool check_no_title(const Search *search, Span row, GError **error)
{
	return search->layout->format == FORMAT_LINES || !looks_like_title(search, row) ||
	       refuse_row(search, error,
			  "looks like a title; remove what is above the header, or say --format lines if "
			  "this is the header");
}

static bool check_encoding(const Layout *layout, Span text, GError **error)
{
	if (layout->nul_separated || text.length < 4)
		return true;
	const char *start = text.text;
	bool is_marked = memcmp(start, "\xFF\xFE", 2) == 0 || memcmp(start, "\xFE\xFF", 2) == 0 ||
			 memcmp(start, "\0\0\xFE\xFF", 4) == 0;
	bool is_wide = !start[0] != !start[1] && !start[0] == !start[2] && !start[1] == !start[3];
	if (is_marked || (is_wide && layout->format != FORMAT_LINES))
		return refuse(error, layout->origin, 0,
			      "this is UTF-16 or UTF-32, which cannot be cut byte by byte; convert it first, "
			      "as with iconv -f UTF-16 -t UTF-8%s",
			      is_marked ? "" : " (or use -0, if its rows end in NUL)");
	if (memcmp(start, "\x1F\x8B\x08", 3) == 0)
		return refuse(error, layout->origin, 0,
			      "this is compressed, not text; pass it through zcat first");
	g_autoptr(TextDecoder) decoder = text_decoder_new(NULL, NULL);
	g_autoptr(GString) decoded = g_string_new(NULL);
	return text_decoder_feed(decoder, start, MIN(text.length, 8), true, decoded) != TEXT_IS_WORKBOOK ||
	       refuse_text(error, layout->origin, 0, TEXT_IS_WORKBOOK, false);
}

/* Rows that end in something else would all pass for one, or worse, for the header. */
static bool check_terminator(const Search *search, Span row, GError **error)
{
	const Layout *layout = search->layout;
	bool has_end = row.length > 0 && row.text[row.length - 1] == search->probe.terminator;
	if (layout->format == FORMAT_LINES || (has_end && !layout->header_row))
		return true;
	row = span_trim(row);
	if (layout->nul_separated)
		return !layout->header_row || has_end || !memchr(row.text, '\n', row.length) ||
		       refuse_row(search, error, "has line ends in it and no NUL; leave out -0");
	if (memchr(row.text, '\0', row.length))
		return refuse_row(search, error, "has a NUL byte in it; use -0 for rows that end in NUL");
	const char *cr = memchr(row.text, '\r', row.length);
	return !cr || cr[1] == '\n' ||
	       refuse_row(search, error,
			  "has a carriage return in it; if rows end in that alone, convert them first with "
			  "tr '\\r' '\\n'");
}

static Quoting quoting_of(const Layout *layout)
{
	if (layout->format == FORMAT_CSV)
		return QUOTES_ARE_CSV;
	if (layout->format == FORMAT_LINES || layout->nul_separated)
		return QUOTES_ARE_TEXT;
	return layout->column || layout->name ? QUOTES_IN_DOUBT : QUOTES_MAY_JOIN;
}

static Dialect probe_of(const Layout *layout)
{
	char separator = layout->separator ? layout->separator : layout->format == FORMAT_TSV ? '\t' : '\0';
	return (Dialect){
		.terminator = layout->nul_separated ? '\0' : '\n',
		.separator = separator ? separator : ',',
		.any_separator = !separator,
		.quoting = quoting_of(layout) == QUOTES_ARE_TEXT ? QUOTES_ARE_TEXT : QUOTES_MAY_JOIN,
	};
}

static bool settle_dialect(const Search *search, Span row, Dialect *dialect, GError **error)
{
	const Layout *layout = search->layout;
	const Dialect *probe = &search->probe;
	*dialect = with_separator(*probe, probe->any_separator ? probe->terminator : probe->separator);
	dialect->is_guessed = probe->any_separator;
	dialect->quoting = quoting_of(layout);
	if (layout->name)
		return find_named_column(search, row, dialect, error);
	if (layout->column)
		return find_numbered_column(search, row, dialect, error);
	settle_for_blocks(search, row, dialect);
	return true;
}

static bool take_header(const Search *search, Head *head, GError **error)
{
	Dialect dialect = head->dialect;
	RowStatus status = row_find(&dialect, search->rest, true, &head->header);
	head->rows_above = search->number - 1;
	if (status != ROW_SOUND)
		return row_refuse(error, search->layout->origin, search->number, &dialect, status);
	return head->header.length <= LIMIT_HEADER_BYTES ||
	       refuse_row(search, error, "is longer than the limit of %d MiB for a header",
			  LIMIT_HEADER_BYTES >> 20);
}

/* No whole row with anything in it has come. */
static HeadStatus lack_row(const Search *search, Head *head, GError **error)
{
	if (search->may_grow)
		return HEAD_UNFINISHED;
	if (search->rest.length > 0 || !search->last) {
		if (check_terminator(search, search->rest, error))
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
	Cells cells = read_cells(&search->probe, row, name);
	if (cells.filled == 0) {
		refuse_row(search, error, "is empty, as are all above it, so there is no header");
		return HEAD_REFUSED;
	}
	if (name && (!cells.column || cells.filled < 2))
		skip_title(search);
	peek(search, &row);
	bool is_candidate = !name || read_cells(&search->probe, row, name).column;
	if (is_candidate && !check_no_title(search, row, error))
		return HEAD_REFUSED;
	if (!settle_dialect(search, row, &head->dialect, error))
		return name && search->may_grow ? HEAD_NOT_FOUND : HEAD_REFUSED;
	/* The row below may show that this one is a title, and no child would start without it. */
	Search below = *search;
	pass(&below, row);
	if (!skip_empty_rows(&below, &row) && search->may_grow)
		return HEAD_UNFINISHED;
	return take_header(search, head, error) ? HEAD_READ : HEAD_REFUSED;
}

HeadStatus head_read(const Layout *layout, Span text, bool last, Head *head, GError **error)
{
	Search search = { layout, probe_of(layout), text, last, !last && text.length <= LIMIT_ROW_BYTES, 1 };
	if (!check_encoding(layout, text, error))
		return HEAD_REFUSED;
	if (layout->header_row || layout->column)
		skip_directive(&search);
	*head = (Head){ .rows_above = search.number - 1, .header = { search.rest.text, 0 } };
	Span row;
	if (!skip_empty_rows(&search, &row))
		return lack_row(&search, head, error);
	if (!check_terminator(&search, row, error))
		return HEAD_REFUSED;
	if (!layout->header_row)
		return settle_dialect(&search, row, &head->dialect, error) ? HEAD_READ : HEAD_REFUSED;

	return read_header(&search, row, head, error);
}
