/* Others' bytes, made fit for a person to read. */
#pragma once

#include <glib.h>

/* Appends the bytes with control characters and invalid UTF-8 written as \n, \x1b and so on, so that they
 * stay on one line and cannot steer a terminal. A tab becomes a space. */
void show_text(GString *out, const char *bytes, size_t size);
/* The same, but a tab becomes `tab`. */
void show_text_with_tab(GString *out, const char *bytes, size_t size, const char *tab);
/* As show_text, but past about `length` bytes the middle gives way to dots. */
void show_text_briefly(GString *out, const char *text, size_t length);
/* The beginning of a text, shown likewise, as it may stand in an error. The caller frees it. */
char *show_excerpt(const char *text);

/* Appends whole characters of JSON, with \u escapes for those that JSON allows and a terminal obeys. */
void show_json(GString *out, const char *json, size_t size);

/* For text from show_text: the columns that it takes on a terminal, and how many bytes fit in `width`. */
size_t show_width(const char *shown);
size_t show_fitting(const char *shown, size_t width);

/* Appends one word as a shell would read it back, quoted only if it must be. */
void show_word(GString *out, const char *word);

void show_number(GString *out, gint64 number);
/* The ending of a noun that follows this count. */
const char *show_plural(gint64 count);
/* Appends a span of time, rounded: 12ms, 3.2s, 4m05s, 2h10m. */
void show_span(GString *out, gint64 microseconds);

enum {
	TIMESTAMP_SIZE = 80,
};

/* Writes milliseconds since 1970 as UTC, such as 2026-01-31T23:59:59.999Z, and returns `text`. */
char *show_timestamp(char text[TIMESTAMP_SIZE], gint64 ms);
