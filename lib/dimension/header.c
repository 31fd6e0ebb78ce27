#include "dimension/header.h"

#include "base/name.h"
#include "dimension/directive.h"
#include "dimension/refusal.h"
#include "dimension/spec.h"

#include <string.h>

enum {
	LOOK_PAST_LIMIT = 10 * LIMIT_HEADER_LINE,
};

/* One line, read with one separator. */
typedef struct {
	Position position;
	char separator;
	size_t count;
	size_t filled;
	bool has_column;
	bool is_too_wide;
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
	if (!rows_read(rows, NULL)) {
		reading.is_too_wide = rows->count > LIMIT_COLUMNS;
		return reading;
	}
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

/* Returns false, with the error, if a limit is what hid the header. */
static bool check_limits(const Search *search, GError **error)
{
	Position at = search->start;
	for (; in_reach(at); at = position_next_line(at))
		for (const char *separator = search->separators; *separator; separator++)
			if (read_at(search, at, *separator).is_too_wide) {
				search->rows->next = at;
				return rows_read(search->rows, error);
			}
	for (; *at.text && at.line <= LOOK_PAST_LIMIT; at = position_next_line(at))
		if (best_reading(search, at).has_column)
			return refuse(
				error, search->rows->origin, at.line,
				"if this is the header, delete what is above it: it must be within the first "
				"%d lines. If not, there is no column \"%s\"; name one with -d or --column",
				LIMIT_HEADER_LINE, search->column);
	return true;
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
	const char *advice = rows->filled == 1 ? ", or use --format lines if there is no header" : "";
	if (g_str_equal(search->column, UNNAMED_DIMENSION))
		return refuse(
			error, rows->origin, rows->line,
			"the columns are %.1000s. Name the one that holds the elements with -d or --column%s",
			known, advice);
	return refuse(error, rows->origin, rows->line,
		      "there is no column \"%s\"; the columns are %.1000s. Name one with -d or --column%s",
		      search->column, known, advice);
}

static bool is_same_line(Position a, Position b)
{
	Span first = span_trim(span_of_line(a.text));
	g_autofree char *name = g_strndup(first.text, first.length);
	return span_is_name(span_trim(span_of_line(b.text)), name);
}

/* A title has the column's name alone, or beside what is no separator further down. */
static bool is_title_of(const Search *search, const Reading *earlier, const Reading *later)
{
	return later->filled > 1 &&
	       (earlier->filled == 1 || read_at(search, later->position, earlier->separator).filled < 2);
}

/* The next row that has anything in it, or else one that has nothing. */
static Reading reading_below(const Search *search, const Reading *above)
{
	for (Position at = position_next_line(above->position); in_reach(at); at = position_next_line(at)) {
		Reading reading = best_reading(search, at);
		if (reading.filled > 0)
			return reading;
	}
	return (Reading){ .separator = above->separator };
}

/* A title is no proof that what stands between the two rows is no data. */
static bool check_nothing_between(const Search *search, const Reading *earlier, const Reading *later,
				  GError **error)
{
	return reading_below(search, earlier).position.line == later->position.line ||
	       refuse(error, search->rows->origin, later->position.line,
		      "both this and line %zu could be the header; delete what is above the header or, if "
		      "this is data, put quotes around a cell that has the separator in it",
		      earlier->position.line);
}

/* The first row with the column's name wins, unless it is a title. */
static bool choose(const Search *search, Reading *chosen, GError **error)
{
	bool after_gap = false;
	for (Position at = search->start; in_reach(at); at = position_next_line(at)) {
		Reading reading = best_reading(search, at);
		bool follows_title =
			reading.has_column && chosen->has_column && is_title_of(search, chosen, &reading);
		if (follows_title && !check_nothing_between(search, chosen, &reading, error))
			return false;
		if (follows_title || (reading.has_column && !chosen->has_column))
			*chosen = reading;
		else if (reading.has_column && after_gap && reading.filled >= chosen->filled &&
			 !is_same_line(chosen->position, at))
			return refuse(error, search->rows->origin, at.line,
				      "both this and line %zu could be the header; delete what is above the "
				      "header, or the empty row above this one if it is data",
				      chosen->position.line);
		after_gap = reading.filled == 0;
	}
	return chosen->has_column || (check_limits(search, error) && refuse_missing_column(search, error));
}

/* Two rows that follow each other, as the start of a table would. */
static bool are_alike(const Reading *upper, const Reading *lower, const Reading *chosen)
{
	return upper->filled >= MIN(chosen->filled, 2) && upper->separator == lower->separator &&
	       (upper->filled == lower->filled ||
		(upper->count == lower->count && upper->count < chosen->count));
}

/* The first row that may start a table which reaches down to the chosen one with no empty row between. */
static Position find_rival(const Search *search, const Reading *chosen)
{
	Position rival = { 0 };
	Reading previous = { 0 };
	for (Position at = search->start; at.line < chosen->position.line; at = position_next_line(at)) {
		Reading reading = best_reading(search, at);
		size_t filled = read_at(search, at, chosen->separator).filled;
		if (filled == 0)
			rival.text = NULL;
		else if (!rival.text && are_alike(&previous, &reading, chosen))
			rival = previous.position;
		else if (!rival.text && filled >= MAX(chosen->filled, 2))
			rival = at;
		previous = filled ? reading : (Reading){ 0 };
	}
	return rival;
}

/* The row under a header fits it better than it fits a title. */
static bool check_row_below(const Search *search, const Reading *chosen, GError **error)
{
	Position below = reading_below(search, chosen).position;
	if (!below.text || read_at(search, below, chosen->separator).count >= chosen->filled)
		return true;
	for (Position at = search->start; at.line < chosen->position.line; at = position_next_line(at)) {
		Reading above = best_reading(search, at);
		if ((above.filled > 1 || above.has_column) &&
		    read_at(search, below, above.separator).count == above.count)
			return refuse(error, search->rows->origin, chosen->position.line,
				      "both this and line %zu could be the header; delete what is above the "
				      "header, or name another column with --column",
				      at.line);
	}
	return true;
}

/* Under what may be a table, the column's name may be a mere value. */
static bool check_title(const Search *search, const Reading *chosen, GError **error)
{
	Position rival = find_rival(search, chosen);
	if (!rival.text)
		return check_row_below(search, chosen, error);
	return refuse(error, search->rows->origin, rival.line,
		      "there is no column \"%s\" in \"%.*s\"; name one with --column or, if the header is "
		      "line %zu, put an empty row above that",
		      search->column, (int)MIN(span_of_line(rival.text).length, 1000), rival.text,
		      chosen->position.line);
}

static bool check_names(const Header *header, const char *origin, GError **error)
{
	g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	for (char **name = header->names; *name; name++)
		if (**name && !g_hash_table_add(seen, name_fold(*name)))
			return refuse(error, origin, header->line,
				      "two columns are called \"%.80s\"; rename one", *name);
	return true;
}

/* Returns the separator that was named, or NUL. */
static char skip_directives(Position *position)
{
	char named = directive_separator(span_of_line(position->text));
	if (named)
		*position = position_next_line(*position);
	if (directive_is_type(span_of_line(position->text)))
		*position = position_next_line(*position);
	return named;
}

Header *header_find(Rows *rows, const char *separators, const char *column, GError **error)
{
	Position start = rows->next;
	char named[] = { skip_directives(&start), '\0' };
	Search search = { rows, start, *named ? named : separators, column };
	Reading chosen = { 0 };
	if (!choose(&search, &chosen, error) || !check_title(&search, &chosen, error))
		return NULL;
	/* A header of one cell shows no separator. The next row may, and is then refused rather than taken
	 * whole. */
	if (chosen.count == 1)
		chosen.separator = reading_below(&search, &chosen).separator;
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
