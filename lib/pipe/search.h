/* A walk over the first rows of a stream, before it is known how to read them. For this folder only. */
#pragma once

#include "pipe/head.h"

enum {
	LIMIT_HEADER_BYTES = 1 << 20,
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

/* `name` may be NULL. */
Cells cells_read(const Dialect *dialect, Span row, const char *name);
/* Whether the row has commas, and each may be part of a number. */
bool row_has_only_decimal_commas(Span row);
/* The same dialect, with this separator and no other. */
Dialect dialect_with(Dialect dialect, char separator);

/* The row in question, if it has come whole. */
bool search_peek(const Search *search, Span *row);
void search_pass(Search *search, Span row);
bool search_is_empty(const Search *search, Span row);
/* Returns whether a row has come that has something in it, or is out of reach. */
bool search_skip_empty(Search *search, Span *row);
/* The first row within reach that has more cells filled, or else an empty span. */
Span search_wider(Search search, size_t filled);
/* Sets the error for the row in question. Always false. */
G_GNUC_PRINTF(3, 4) bool search_refuse(const Search *search, GError **error, const char *format, ...);
