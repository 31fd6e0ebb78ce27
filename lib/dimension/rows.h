/* Reads separated text row by row, by the strict rules of CSV. */
#pragma once

#include "base/error.h"
#include "dimension/span.h"

typedef struct {
	const char *text; /* the start of a line */
	size_t line;
} Position;

typedef struct {
	Position next; /* these two may be set between rows */
	char separator;

	/* The row last read. Its cells are trimmed, and valid until the next is read. */
	Span *cells;
	size_t count;
	size_t filled; /* how many are not empty */
	size_t line;

	const char *origin;
	GString *unquoted;
	bool complete;
} Rows;

/* `text` and `origin` must outlive the reader. */
Rows *rows_new(const char *text, const char *origin);
/* Reads one row, even an empty one. It fails on a misplaced quote or too many cells. */
bool rows_read(Rows *rows, GError **error);
/* Empty past the end of the row. */
Span rows_cell(const Rows *rows, size_t index);

static inline bool rows_remain(const Rows *rows)
{
	return *rows->next.text != '\0';
}

Position position_next_line(Position position);

/* Accepts NULL. */
void rows_free(Rows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rows, rows_free)
