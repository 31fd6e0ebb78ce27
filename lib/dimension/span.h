/* Borrowed text, and the rules for padding and for names that every reader shares. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
	const char *text;
	size_t length;
} Span;

Span span_of(const char *text);
/* Without white space, no-break spaces and byte-order marks at either end. */
Span span_trim(Span span);
/* Whether two names differ in letter case at most. */
bool name_equal(const char *a, const char *b);
bool span_is_name(Span span, const char *name);
/* The same text for all that TM1 takes for one name: it ignores letter case and spaces. The caller frees it.
 */
char *tm1_name_fold(const char *name);
