/* What a row, a cell and a key are, one at a time. The splitter's fast path must agree with this. */
#pragma once

#include "base/error.h"
#include "dimension/span.h"

#include <stdint.h>

enum {
	LIMIT_ROW_BYTES = 16 << 20, /* not counting its terminator */
};

/* A quote counts only at the start of a cell, after padding at most. Elsewhere it is text. */
typedef enum {
	QUOTES_ARE_TEXT,
	QUOTES_ARE_CSV,
	/* The next two are for input that nobody has declared. Keeping lines together does a block no harm,
	 * so a well-formed quoted cell is honoured, and any other quote is text. */
	QUOTES_MAY_JOIN,
	/* A key must be right, so a quoted cell is honoured only where plain text would not look like it. */
	QUOTES_IN_DOUBT,
} Quoting;

typedef struct {
	char terminator;
	char separator;     /* the terminator, if there is one column */
	bool any_separator; /* each of USUAL_SEPARATORS is one too */
	bool is_guessed;    /* a row that has only some other separator is then refused */
	Quoting quoting;
	size_t column; /* the key's, from 1; 0 if there is no key */
	size_t width;  /* with a key, the columns past which a row may have only empty cells; or 0 */
} Dialect;

typedef enum {
	ROW_SOUND,
	ROW_UNFINISHED,
	ROW_TOO_LONG,
	ROW_OPEN_QUOTE,
	ROW_STRAY_QUOTE,
	ROW_DOUBTFUL_QUOTE,
	ROW_UNPLACED_QUOTE,
	ROW_LACKS_COLUMN,
	ROW_TOO_WIDE,
	ROW_OTHER_SEPARATOR,
} RowStatus;

/* The first row of the text, with its terminator. `last` says that nothing follows the text. An empty text is
 * unfinished. */
RowStatus row_find(const Dialect *dialect, Span text, bool last, Span *row);
Span row_without_terminator(const Dialect *dialect, Span row);

/* Cuts the first cell, as it is written, off a row without its terminator. After the last, rest->text is
 * NULL. A cell with a faulty quote is cut off all the same. */
RowStatus row_take_cell(const Dialect *dialect, Span *rest, Span *cell);
/* The key's cell, which in a blank row is empty. */
RowStatus row_key(const Dialect *dialect, Span row, Span *cell);

/* Whether people separate cells with it, though partrun does not guess that. */
bool is_rare_separator(char byte);

/* A cell without its padding and outer quotes. Inner quotes stay doubled. */
Span cell_content(Span cell);
/* Whether a row's only cell looks like several. */
bool cell_hides_separator(Span cell);
/* The chute, below `chutes`, of all cells with this content, however they are quoted or padded. */
uint32_t cell_chute(Span cell, uint32_t chutes);

/* Sets the error for a fault in the row of that number. Always false. */
bool row_refuse(GError **error, const char *origin, int64_t number, const Dialect *dialect, RowStatus fault);
