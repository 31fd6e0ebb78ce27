#include "dimension/header.h"

#include "dimension/refusal.h"

#include <string.h>

/* One line, read with one separator. */
typedef struct {
	Position position;
	char separator;
	size_t count;
	size_t filled;
	bool has_column;
} Reading;

typedef struct {
	Rows *rows;
	Position start;
	const char *separators;
	const char *column;
} Search;

static Reading read_at(const Search *search, Position position, char separator)
{
	Rows *rows = search->rows;
	rows->next = position;
	rows->separator = separator;
	Reading reading = { .position = position, .separator = separator };
	if (!rows_read(rows, NULL))
		return reading;
	reading.count = rows->count;
	reading.filled = rows->filled;
	for (size_t i = 0; i < rows->count && !reading.has_column; i++)
		reading.has_column = span_is_name(rows->cells[i], search->column);
	return reading;
}

static Reading best_reading(const Search *search, Position position)
{
	Reading best = read_at(search, position, search->separators[0]);
	for (const char *separator = search->separators + 1; *separator; separator++) {
		Reading other = read_at(search, position, *separator);
		if (other.has_column != best.has_column ? other.has_column : other.count > best.count)
			best = other;
	}
	return best;
}

static bool in_reach(Position position)
{
	return *position.text && position.line <= LIMIT_HEADER_LINE;
}

static char **copy_names(const Rows *rows)
{
	char **names = g_new0(char *, rows->count + 1);
	for (size_t i = 0; i < rows->count; i++)
		names[i] = g_strndup(rows->cells[i].text, rows->cells[i].length);
	return names;
}

/* Shows the row that is most like a header: the first of the fullest, with its separator settled by the
 * first line that has one, because decimal commas further down would count as separators. */
static bool refuse_missing_column(const Search *search, GError **error)
{
	Reading likeliest = { .position = search->start, .separator = search->separators[0] };
	for (Position at = search->start; in_reach(at); at = position_next_line(at)) {
		Reading reading = best_reading(search, at);
		if (reading.filled > likeliest.filled &&
		    (likeliest.filled < 2 || reading.separator != ',' || likeliest.separator == ','))
			likeliest = reading;
	}
	Rows *rows = search->rows;
	rows->next = likeliest.position;
	rows->separator = likeliest.separator;
	if (!rows_read(rows, error))
		return false;
	if (rows->filled == 0)
		return refuse(error, rows->origin, 0, "there is no header, so no column \"%s\"",
			      search->column);
	g_auto(GStrv) names = copy_names(rows);
	g_autofree char *known = g_strjoinv(", ", names);
	return refuse(error, rows->origin, rows->line,
		      "there is no column \"%s\"; the columns are %.1000s. Name one with --column%s",
		      search->column, known,
		      rows->filled == 1 ? ", or use --format lines if there is no header" : "");
}

static bool is_same_line(Position a, Position b)
{
	Span first = span_trim((Span){ a.text, strcspn(a.text, "\r\n") });
	g_autofree char *name = g_strndup(first.text, first.length);
	return span_is_name(span_trim((Span){ b.text, strcspn(b.text, "\r\n") }), name);
}

/* A title has the column's name alone, or beside what is no separator further down. */
static bool is_title_of(const Search *search, const Reading *earlier, const Reading *later)
{
	return later->filled > 1 &&
	       (earlier->filled == 1 || read_at(search, later->position, earlier->separator).filled < 2);
}

/* A header of one cell shows no separator. The next row may, and is then refused rather than taken whole. */
static char separator_below(const Search *search, const Reading *header)
{
	for (Position at = position_next_line(header->position); in_reach(at); at = position_next_line(at)) {
		Reading reading = best_reading(search, at);
		if (reading.filled > 0)
			return reading.separator;
	}
	return header->separator;
}

/* The first row with the column's name wins, unless it is a title. */
static bool choose(const Search *search, Reading *chosen, GError **error)
{
	bool after_gap = false;
	for (Position at = search->start; in_reach(at); at = position_next_line(at)) {
		Reading reading = best_reading(search, at);
		if (reading.has_column && (!chosen->has_column || is_title_of(search, chosen, &reading)))
			*chosen = reading;
		else if (reading.has_column && after_gap && reading.filled >= chosen->filled &&
			 !is_same_line(chosen->position, at))
			return refuse(error, search->rows->origin, at.line,
				      "both this and line %zu could be the header; delete what is above the "
				      "header, or the empty row above this one if it is data",
				      chosen->position.line);
		after_gap = reading.filled == 0;
	}
	return chosen->has_column || refuse_missing_column(search, error);
}

/* Under a row that is as full, the column's name may be a mere value, in a table that lacks the column. */
static bool check_title(const Search *search, const Reading *chosen, GError **error)
{
	Position rival = { 0 };
	for (Position at = search->start; at.line < chosen->position.line; at = position_next_line(at)) {
		size_t filled = read_at(search, at, chosen->separator).filled;
		if (filled == 0)
			rival.text = NULL;
		else if (!rival.text && filled >= MAX(chosen->filled, 2))
			rival = at;
	}
	return !rival.text || refuse(error, search->rows->origin, rival.line,
				     "there is no column \"%s\" in \"%.*s\"; name one with --column or, if "
				     "the header is line %zu, "
				     "put an empty row above that",
				     search->column, (int)MIN(strcspn(rival.text, "\r\n"), 1000), rival.text,
				     chosen->position.line);
}

static bool check_names(const Header *header, const char *origin, GError **error)
{
	g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	for (char **name = header->names; *name; name++)
		if (**name && !g_hash_table_add(seen, g_utf8_casefold(*name, -1)))
			return refuse(error, origin, header->line,
				      "two columns are called \"%.80s\"; rename one", *name);
	return true;
}

/* Skips Excel's sep= line and PowerShell's #TYPE line. Returns the separator that was named, or NUL. */
static char skip_directives(Position *position)
{
	const char *text = position->text + (*position->text == '"');
	bool names_separator = g_ascii_strncasecmp(text, "sep=", 4) == 0 && text[4] &&
			       (guchar)text[4] < 0x80 && !strchr("\"\r\n", text[4]);
	if (names_separator)
		*position = position_next_line(*position);
	if (g_str_has_prefix(position->text, "#TYPE "))
		*position = position_next_line(*position);
	return names_separator ? text[4] : '\0';
}

Header *header_find(Rows *rows, const char *separators, const char *column, GError **error)
{
	Position start = rows->next;
	char named[] = { skip_directives(&start), '\0' };
	Search search = { rows, start, *named ? named : separators, column };
	Reading chosen = { 0 };
	if (!choose(&search, &chosen, error) || !check_title(&search, &chosen, error))
		return NULL;
	if (chosen.count == 1)
		chosen.separator = separator_below(&search, &chosen);
	read_at(&search, chosen.position, chosen.separator);
	g_autoptr(Header) header = g_new(Header, 1);
	*header = (Header){ copy_names(rows), rows->count, rows->filled, 0, rows->line };
	while (!name_equal(header->names[header->key], column))
		header->key++;
	/* A lone name before empty cells may be a title, so values under those cells are refused. */
	if (header->filled == 1)
		header->count = header->key + 1;
	return check_names(header, rows->origin, error) ? g_steal_pointer(&header) : NULL;
}

void header_free(Header *header)
{
	if (!header)
		return;
	g_strfreev(header->names);
	g_free(header);
}
