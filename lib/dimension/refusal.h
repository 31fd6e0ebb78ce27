/* The limits of a dimension, and the errors that its readers share. */
#pragma once

#include "base/text.h"

enum {
	LIMIT_ELEMENTS = 50 * 1000 * 1000,
	LIMIT_ELEMENT_BYTES = 1 << 20,
	LIMIT_LIST_BYTES = G_MAXINT32,
	LIMIT_COLUMNS = 16384,
	LIMIT_HEADER_LINE = 100,
};

/* Sets an ERROR_INPUT "ORIGIN:LINE: cause", without the line if that is 0. Control characters and broken
 * UTF-8 in it are replaced, so the input may be quoted, and cut with a precision. Always false. */
bool refuse(GError **error, const char *origin, size_t line, const char *format, ...) G_GNUC_PRINTF(4, 5);

bool refuse_text(GError **error, const char *origin, size_t line, TextFault fault, bool is_list);
bool refuse_long_element(GError **error, const char *origin, size_t line);
bool refuse_long_list(GError **error, const char *origin);
bool refuse_short_list(GError **error, const char *origin, size_t count, gint64 minimum);
