/* Finds a table's header and separator under whatever title stands above it. */
#pragma once

#include "dimension/rows.h"

typedef struct {
	char **names; /* NULL-terminated; "" for a column without a name */
	size_t count;
	size_t filled; /* columns with a name */
	size_t key;    /* the element's column */
	size_t line;
} Header;

/* The header is the row that has `column` in it. `separators` are those that the table may use, unless a
 * sep= line names one. Leaves `rows` at the row under the header, with the separator set. */
Header *header_find(Rows *rows, const char *separators, const char *column, GError **error);

/* Accepts NULL. */
void header_free(Header *header);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Header, header_free)
