/* Rows on standard output as they come: as text, as one JSON array, or as CSV. Whether the writes succeeded
 * is for the caller to ask stdio. */
#pragma once

#include "base/json.h"

#include <stdbool.h>

typedef struct {
	bool json;
	size_t rows;
	GString *line; /* the row being put together */

	/* Of a sheet of records. */
	const char *const *names;
	size_t field;
	GString *cell;
} Sheet;

typedef enum {
	SHEET_TEXT,
	SHEET_JSON,
	SHEET_CSV,
} SheetFormat;

static inline SheetFormat sheet_format(bool json, bool csv)
{
	return json ? SHEET_JSON : csv ? SHEET_CSV : SHEET_TEXT;
}

/* `heading` is a line for the text, or NULL. */
Sheet sheet_open(bool json, const char *heading);
/* Writes the line, with no spaces at its end, and empties it. */
void sheet_put_line(Sheet *sheet);
/* Writes a row of JSON, and takes it. */
void sheet_put_json(Sheet *sheet, json_t *row);
void sheet_close(Sheet *sheet);

/* Appends a cell and the gap after it. A number below 0 shows as a dash, and is null in JSON. */
void sheet_add_text(Sheet *sheet, const char *text, size_t width);
void sheet_add_number(Sheet *sheet, gint64 number, size_t width);
/* From one time in milliseconds to another, or to now. */
void sheet_add_span(Sheet *sheet, gint64 from, gint64 to, size_t width);
json_t *sheet_json_number(gint64 number);

/* The first of every `stride` strings of a strlist: as a JSON array, or as words for a shell. */
json_t *sheet_json_strings(const char *strings, size_t size, size_t stride);
void sheet_append_words(GString *line, const char *strings, size_t size, size_t stride);

/* A sheet of records, in JSON or CSV. It borrows the fields' names, which end with NULL. */
Sheet sheet_open_records(SheetFormat format, const char *const *names);
/* Each gives the next field, and the last one writes the record. NULL, a number below 0 and the time 0 are
 * null, or an empty cell. No cell is a formula to a spreadsheet, or holds a control character but the tab. */
void sheet_field_text(Sheet *sheet, const char *text);
void sheet_field_number(Sheet *sheet, gint64 number);
void sheet_field_time(Sheet *sheet, gint64 ms);
