/* Borrowed text, and the rules for padding and for names that every reader shares. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define TABLE_SEPARATORS ",;\t"
#define USUAL_SEPARATORS TABLE_SEPARATORS "|"

typedef struct {
	const char *text;
	size_t length;
} Span;

Span span_of(const char *text);
/* Up to the first line end. */
Span span_of_line(const char *text);
const char *skip_byte_order_mark(const char *at, const char *end);
/* Without white space, no-break spaces and byte-order marks at either end. */
Span span_trim(Span span);
bool span_is_name(Span span, const char *name);
/* The same text for all that TM1 takes for one name: it ignores letter case and spaces. The caller frees it.
 */
char *tm1_name_fold(const char *name);
