/* Rows on standard output as they come: as text, or as one JSON array. Whether the writes succeeded is for
 * the caller to ask stdio. */
#pragma once

#include "base/json.h"

#include <stdbool.h>

typedef struct {
	bool json;
	size_t rows;
	GString *line; /* the row being put together */
} Sheet;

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
