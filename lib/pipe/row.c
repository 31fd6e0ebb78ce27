#include "pipe/row.h"

#include "dimension/refusal.h"

#include <inttypes.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
	/* Keys that agree so far share a chute, which splits no group. */
	HASHED_BYTES = 4096,
	SHORT_KEY_BYTES = 16,
};

static const char *find_byte(const char *from, const char *end, char byte)
{
	const char *found = memchr(from, byte, (size_t)(end - from));
	return found ? found : end;
}

static bool is_usual_separator(char byte)
{
	for (const char *usual = USUAL_SEPARATORS; *usual; usual++)
		if (byte == *usual)
			return true;
	return false;
}

bool is_rare_separator(char byte)
{
	return g_ascii_iscntrl(byte) || strchr(" :=^~", byte);
}

static bool is_separator(const Dialect *dialect, char byte)
{
	return byte == dialect->separator || (dialect->any_separator && is_usual_separator(byte));
}

static bool is_padding(const Dialect *dialect, char byte)
{
	return (byte == ' ' || byte == '\t') && !is_separator(dialect, byte);
}

static const char *skip_padding(const Dialect *dialect, const char *at, const char *end)
{
	while (at < end && is_padding(dialect, *at))
		at++;
	return at;
}

static bool opens_cell(const Dialect *dialect, const char *row, const char *quote)
{
	while (quote > row && is_padding(dialect, quote[-1]))
		quote--;
	return quote == skip_byte_order_mark(row, quote) || is_separator(dialect, quote[-1]);
}

static bool closes_cell(const Dialect *dialect, const char *quote, const char *end)
{
	const char *next = skip_padding(dialect, quote + 1, end);
	return next == end || *next == '\r' || is_separator(dialect, *next);
}

/* The next quote that is not doubled, or `end`. */
static const char *find_closing(const char *opening, const char *end)
{
	const char *quote = find_byte(opening + 1, end, '"');
	while (end - quote >= 2 && quote[1] == '"')
		quote = find_byte(quote + 2, end, '"');
	return quote;
}

typedef struct {
	const Dialect *dialect;
	const char *limit;
	bool last;
	bool overlong;
	const char *at;
	const char *line_end; /* the first terminator from `at` on, or the limit */
} Walk;

/* Moves from an opening quote to its closing one, or stays if the quote is text. */
static RowStatus cross_quoted_cell(Walk *walk)
{
	const Dialect *dialect = walk->dialect;
	const char *closing =
		find_closing(walk->at, dialect->quoting == QUOTES_IN_DOUBT ? walk->line_end : walk->limit);
	if (dialect->quoting == QUOTES_IN_DOUBT && closing == walk->line_end)
		return ROW_DOUBTFUL_QUOTE;
	const char *line_end = closing < walk->line_end
				       ? walk->line_end
				       : find_byte(closing, walk->limit, dialect->terminator);
	bool is_strict = dialect->quoting == QUOTES_ARE_CSV;
	if (line_end == walk->limit && !walk->last)
		return !walk->overlong ? ROW_UNFINISHED : is_strict ? ROW_TOO_LONG : ROW_SOUND;
	if (closing == walk->limit)
		return is_strict ? ROW_OPEN_QUOTE : ROW_SOUND;
	if (!closes_cell(dialect, closing, line_end))
		return is_strict ? ROW_STRAY_QUOTE : ROW_SOUND;
	walk->at = closing;
	walk->line_end = line_end;
	return ROW_SOUND;
}

/* A quote in the midst of a cell that, with another separator than the guessed one, would join lines. */
static bool may_open_cell(const Walk *walk)
{
	const Dialect *dialect = walk->dialect;
	if (!dialect->is_guessed || dialect->quoting != QUOTES_ARE_CSV)
		return false;
	char before = walk->at[-1];
	bool is_border = before == ' ' ? dialect->any_separator
				       : is_rare_separator(before) || is_usual_separator(before);
	return is_border && find_closing(walk->at, walk->line_end) == walk->line_end;
}

RowStatus row_find(const Dialect *dialect, Span text, bool last, Span *row)
{
	bool overlong = text.length > LIMIT_ROW_BYTES;
	const char *limit = text.text + MIN(text.length, LIMIT_ROW_BYTES + 1);
	Walk walk = { dialect,  limit,     last && !overlong,
		      overlong, text.text, find_byte(text.text, limit, dialect->terminator) };
	if (text.length == 0 || (walk.line_end == limit && !walk.last))
		return overlong ? ROW_TOO_LONG : ROW_UNFINISHED;
	for (; dialect->quoting != QUOTES_ARE_TEXT &&
	       (walk.at = find_byte(walk.at, walk.line_end, '"')) < walk.line_end;
	     walk.at++) {
		RowStatus status = opens_cell(dialect, text.text, walk.at) ? cross_quoted_cell(&walk)
				   : may_open_cell(&walk)                  ? ROW_UNPLACED_QUOTE
									   : ROW_SOUND;
		if (status != ROW_SOUND)
			return status;
	}
	*row = (Span){ text.text, (size_t)(walk.line_end - text.text) + (walk.line_end < limit) };
	return ROW_SOUND;
}

Span row_without_terminator(const Dialect *dialect, Span row)
{
	row.length -= row.length > 0 && row.text[row.length - 1] == dialect->terminator;
	return row;
}

static const char *find_separator(const Dialect *dialect, const char *at, const char *end)
{
	if (!dialect->any_separator)
		return find_byte(at, end, dialect->separator);
	while (at < end && !is_separator(dialect, *at))
		at++;
	return at;
}

RowStatus row_take_cell(const Dialect *dialect, Span *rest, Span *cell)
{
	const char *end = rest->text + rest->length;
	const char *at = skip_padding(dialect, skip_byte_order_mark(rest->text, end), end);
	bool is_doubtful = false;
	if (dialect->quoting != QUOTES_ARE_TEXT && at < end && *at == '"') {
		const char *closing = find_closing(at, end);
		bool is_quoted = closing < end && closes_cell(dialect, closing, end);
		/* Most programs that write tabs know no quoting. */
		is_doubtful =
			!is_quoted || (dialect->separator == '\t' && find_byte(at, closing, '\t') < closing);
		at = is_quoted ? closing : at;
	}
	const char *cut = find_separator(dialect, at, end);
	*cell = (Span){ rest->text, (size_t)(cut - rest->text) };
	*rest = cut < end ? (Span){ cut + 1, (size_t)(end - cut) - 1 } : (Span){ NULL, 0 };
	return is_doubtful && dialect->quoting == QUOTES_IN_DOUBT ? ROW_DOUBTFUL_QUOTE : ROW_SOUND;
}

/* `rest` is what follows the key. */
static RowStatus check_width(const Dialect *dialect, Span rest)
{
	for (size_t column = dialect->column + 1; dialect->width && rest.text; column++) {
		Span cell;
		row_take_cell(dialect, &rest, &cell);
		if (column > dialect->width && cell_content(cell).length > 0)
			return ROW_TOO_WIDE;
	}
	return ROW_SOUND;
}

RowStatus row_key(const Dialect *dialect, Span row, Span *cell)
{
	Span rest = row_without_terminator(dialect, row);
	*cell = span_trim(rest);
	if (cell->length == 0)
		return ROW_SOUND;
	for (size_t column = 1; column <= dialect->column; column++) {
		RowStatus status = rest.text ? row_take_cell(dialect, &rest, cell) : ROW_LACKS_COLUMN;
		if (status != ROW_SOUND)
			return status;
		if (column == 1 && !rest.text && dialect->is_guessed && cell_hides_separator(*cell))
			return ROW_OTHER_SEPARATOR;
	}
	return check_width(dialect, rest);
}

static inline bool is_graphic(char byte)
{
	return (guchar)(byte - '!') <= '~' - '!';
}

/* Nearly no key has padding, and is spared the call. */
static inline Span trim(Span span)
{
	return span.length > 0 && is_graphic(span.text[0]) && is_graphic(span.text[span.length - 1])
		       ? span
		       : span_trim(span);
}

static inline bool is_in_quotes(Span span)
{
	return span.length >= 2 && span.text[0] == '"' && span.text[span.length - 1] == '"';
}

Span cell_content(Span cell)
{
	cell = trim(cell);
	return is_in_quotes(cell) ? trim((Span){ cell.text + 1, cell.length - 2 }) : cell;
}

bool cell_hides_separator(Span cell)
{
	cell = trim(cell);
	for (size_t i = 0; i < cell.length; i++)
		if (is_usual_separator(cell.text[i]))
			return !is_in_quotes(cell);
	return false;
}

__attribute__((noinline)) static uint64_t hash_any(Span content, bool has_doubled_quotes)
{
	if (!has_doubled_quotes)
		return XXH3_64bits(content.text, MIN(content.length, HASHED_BYTES));
	char plain[HASHED_BYTES];
	size_t length = 0;
	for (size_t i = 0; i < content.length && length < sizeof plain; i++) {
		plain[length++] = content.text[i];
		i += content.text[i] == '"' && i + 1 < content.length && content.text[i + 1] == '"';
	}
	return XXH3_64bits(plain, length);
}

/* Flattened, it hashes a short key without a call. */
__attribute__((flatten)) uint32_t cell_chute(Span cell, uint32_t chutes)
{
	cell = trim(cell);
	bool is_quoted = is_in_quotes(cell);
	Span content = is_quoted ? cell_content(cell) : cell;
	bool has_doubled_quotes = is_quoted && memchr(content.text, '"', content.length);
	uint64_t hash = content.length <= SHORT_KEY_BYTES && !has_doubled_quotes
				? XXH3_64bits(content.text, content.length)
				: hash_any(content, has_doubled_quotes);
	return (uint32_t)((hash >> 32) * chutes >> 32);
}

static char *describe(const Dialect *dialect, RowStatus fault)
{
	switch (fault) {
	case ROW_TOO_LONG:
		return g_strdup_printf(
			"is longer than the limit of %d MiB%s", LIMIT_ROW_BYTES >> 20,
			dialect->quoting == QUOTES_ARE_CSV ? ", or has a quote that is left open" : "");
	case ROW_OPEN_QUOTE:
		return g_strdup("has a quote that is left open to the end of the input");
	case ROW_STRAY_QUOTE:
		return g_strdup("has a quote that is left open or out of place; within quotes, a quote is "
				"written twice");
	case ROW_DOUBTFUL_QUOTE:
		return g_strdup("has a quote that is left open, or may hide a separator; say --format csv to "
				"honour quotes, or --format lines if they are text");
	case ROW_UNPLACED_QUOTE:
		return g_strdup("has a quote that may open a cell with a line break in it; name the "
				"separator with --separator");
	case ROW_TOO_WIDE:
		return g_strdup_printf(
			"has more cells than the header's %zu, so its key is in doubt; put quotes around a "
			"cell that has the separator in it, or say --format lines",
			dialect->width);
	case ROW_LACKS_COLUMN:
		return g_strdup_printf("has no column %zu, which holds the key for --by", dialect->column);
	case ROW_OTHER_SEPARATOR:
		return g_strdup("seems to have another separator than the first row; name the right one with "
				"--separator");
	case ROW_SOUND:
	case ROW_UNFINISHED:
		break;
	}
	g_assert_not_reached();
}

bool row_refuse(GError **error, const char *origin, int64_t number, const Dialect *dialect, RowStatus fault)
{
	g_autofree char *cause = describe(dialect, fault);
	return refuse(error, origin, 0, "row %" PRId64 " %s", number, cause);
}
