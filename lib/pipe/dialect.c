#include "pipe/dialect.h"

#include "dimension/refusal.h"

#include <string.h>

enum {
	SHOWN_BYTES = 500,
};

static bool refuse_name(const Search *search, Span row, GError **error)
{
	Span wide = search_wider(*search, 1);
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
	return search_refuse(search, error, "has both '%s' and '%s'; name the separator with --separator",
			     *first == '\t' ? "\\t" : first, *second == '\t' ? "\\t" : second);
}

static bool find_named_column(const Search *search, Span row, Dialect *dialect, GError **error)
{
	const char *name = search->layout->name;
	Cells all = cells_read(&search->probe, row, name), chosen = all;
	char fitting[sizeof USUAL_SEPARATORS] = "";
	for (const char *separator = all.separators; *separator; separator++) {
		Dialect trial = dialect_with(search->probe, *separator);
		Cells cells = cells_read(&trial, row, name);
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
		return search_refuse(search, error,
				     "has two columns called \"%s\"; give --by the number of one", name);
	dialect->column = chosen.column;
	dialect->separator = *fitting ? *fitting : dialect->separator;
	return true;
}

static bool may_have_columns(Span row)
{
	row = span_trim(row);
	for (size_t i = 0; i < row.length && *row.text != '"'; i++)
		if (is_rare_separator(row.text[i]))
			return true;
	return false;
}

/* As in "North 1,5", where the comma would put part of the number in the key. */
static bool may_be_spaced(const Search *search, Span row)
{
	row = span_trim(row);
	return search->probe.any_separator && search->layout->format != FORMAT_CSV &&
	       !search->layout->header_row && memchr(row.text, ' ', row.length) && *row.text != '"' &&
	       row_has_only_decimal_commas(row);
}

static bool find_numbered_column(const Search *search, Span row, Dialect *dialect, GError **error)
{
	size_t column = dialect->column = search->layout->column;
	g_autofree char *digits = g_strdup_printf("%zu", column);
	Cells cells = cells_read(&search->probe, row, search->layout->header_row ? digits : NULL);
	if (cells.separators[1])
		return refuse_ambiguity(search, cells.separators, error);
	if (*cells.separators == ',' && may_be_spaced(search, row))
		return refuse_ambiguity(search, " ,", error);
	if (!*cells.separators && dialect->is_guessed &&
	    (column > 1 || may_have_columns(row_without_terminator(dialect, row))))
		return search_refuse(
			search, error,
			"has no comma, semicolon, tab or | to show the columns; name the separator "
			"with --separator or, if this is a title, remove it");
	if (cells.column && cells.column != column)
		return search_refuse(search, error,
				     "calls column %zu \"%zu\", but --by takes digits for a column's number; "
				     "say --by %zu if that one is meant",
				     cells.column, column, cells.column);
	dialect->separator = *cells.separators ? *cells.separators : dialect->separator;
	return !search->layout->header_row || cells.count >= column ||
	       row_refuse(error, search->layout->origin, search->number, dialect, ROW_LACKS_COLUMN);
}

static bool is_json(Span row)
{
	row = span_trim(row);
	if (row.length < 2 || (*row.text != '{' && *row.text != '['))
		return false;
	Span inner = span_trim((Span){ row.text + 1, row.length - 2 });
	return row.text[row.length - 1] == (*row.text == '{' ? '}' : ']') && inner.length > 0 &&
	       *inner.text == '"';
}

/* Blocks need the separator only to tell where a quote opens a cell. */
static void settle_for_blocks(const Search *search, Span row, Dialect *dialect)
{
	Cells cells = cells_read(&search->probe, row, NULL);
	bool is_clear = *cells.separators && !cells.separators[1] && dialect->quoting == QUOTES_ARE_CSV;
	dialect->separator = *cells.separators ? *cells.separators : search->probe.separator;
	dialect->any_separator = search->probe.any_separator && !is_clear;
	if (is_json(row) && dialect->quoting == QUOTES_MAY_JOIN)
		dialect->quoting = QUOTES_ARE_TEXT;
}

static bool has_key(const Layout *layout)
{
	return layout->column || layout->name;
}

static Quoting quoting_of(const Layout *layout)
{
	if (layout->format == FORMAT_CSV)
		return QUOTES_ARE_CSV;
	if (layout->format == FORMAT_LINES)
		return QUOTES_ARE_TEXT;
	return has_key(layout) ? QUOTES_IN_DOUBT : layout->nul_separated ? QUOTES_ARE_TEXT : QUOTES_MAY_JOIN;
}

static bool settle_for_key(const Search *search, Span row, Dialect *dialect, GError **error)
{
	const Layout *layout = search->layout;
	if (dialect->is_guessed && is_json(row))
		return search_refuse(search, error,
				     "is JSON, which has no columns; put each row's key and a tab before it "
				     "first, and say --by 1 --separator tab");
	if (!(layout->name ? find_named_column : find_numbered_column)(search, row, dialect, error))
		return false;
	if (layout->header_row && layout->format != FORMAT_LINES && dialect->separator != dialect->terminator)
		dialect->width = cells_read(dialect, row, NULL).count;
	return true;
}

Dialect dialect_probe(const Layout *layout)
{
	char separator = layout->separator ? layout->separator : layout->format == FORMAT_TSV ? '\t' : '\0';
	return (Dialect){
		.terminator = layout->nul_separated ? '\0' : '\n',
		.separator = separator ? separator : ',',
		.any_separator = !separator,
		.quoting = quoting_of(layout) == QUOTES_ARE_TEXT ? QUOTES_ARE_TEXT : QUOTES_MAY_JOIN,
	};
}

bool dialect_settle(const Search *search, Span row, Dialect *dialect, GError **error)
{
	const Layout *layout = search->layout;
	const Dialect *probe = &search->probe;
	*dialect = dialect_with(*probe, probe->any_separator ? probe->terminator : probe->separator);
	dialect->is_guessed = probe->any_separator;
	dialect->quoting = quoting_of(layout);
	if (has_key(layout))
		return settle_for_key(search, row, dialect, error);
	settle_for_blocks(search, row, dialect);
	return true;
}
