/* Learns from the first rows of a stream how to read the rest: its separator, its header and its key's
 * column. */
#pragma once

#include "dimension/spec.h"
#include "pipe/row.h"

/* What the user said of the rows. Strings are borrowed. */
typedef struct {
	const char *origin; /* what errors call the input */
	Format format;      /* csv, tsv or lines; FORMAT_BY_EXTENSION if nothing tells */
	bool nul_separated;
	bool header_row;
	char separator;   /* 0 if it is to be found */
	size_t column;    /* the key's number, or 0 */
	const char *name; /* or else its name, or NULL; it needs a header row */
} Layout;

typedef struct {
	Dialect dialect;
	int64_t rows_above; /* blank rows, a title or a sep= line, which are for no thread */
	Span header;        /* within the text, where the data follows it; empty without a header row */
} Head;

typedef enum {
	HEAD_READ,
	HEAD_UNFINISHED, /* never with `last`, or past LIMIT_ROW_BYTES */
	HEAD_NOT_FOUND,  /* an error, unless more of the text shows a header further down */
	HEAD_REFUSED,
} HeadStatus;

/* `text` is the start of the stream, and with `last` all of it. */
HeadStatus head_read(const Layout *layout, Span text, bool last, Head *head, GError **error);
