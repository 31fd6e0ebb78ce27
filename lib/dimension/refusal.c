#include "dimension/refusal.h"

bool refuse(GError **error, const char *origin, size_t line, const char *format, ...)
{
	g_autoptr(GString) message = g_string_new(origin);
	if (line > 0)
		g_string_append_printf(message, ":%zu", line);
	g_string_append(message, ": ");
	va_list arguments;
	va_start(arguments, format);
	g_string_append_vprintf(message, format, arguments);
	va_end(arguments);
	for (char *c = message->str; *c; c++)
		if (g_ascii_iscntrl(*c))
			*c = g_ascii_isspace(*c) ? ' ' : '?';
	g_autofree char *valid = g_utf8_make_valid(message->str, -1);
	return error_set(error, ERROR_INPUT, "%s", valid);
}

bool refuse_text(GError **error, const char *origin, size_t line, TextFault fault, bool is_list)
{
	static const char *const advice[] = {
		[TEXT_SOUND] = "",
		[TEXT_INVALID] = "try --encoding windows-1252",
		[TEXT_HAS_NUL] =
			"use -0 for a NUL-separated list, or --encoding UTF-16LE for unmarked UTF-16",
		[TEXT_IS_WORKBOOK] = "save the sheet as CSV",
	};
	return refuse(error, origin, line, "%s; %s%s", text_fault_describe(fault), advice[fault],
		      is_list && fault == TEXT_INVALID ? ", or -0 for a NUL-separated list of raw bytes"
						       : "");
}

bool refuse_long_element(GError **error, const char *origin, size_t line)
{
	return refuse(error, origin, line, "an element is longer than the limit of %d bytes",
		      LIMIT_ELEMENT_BYTES);
}

bool refuse_long_list(GError **error, const char *origin)
{
	return refuse(error, origin, 0, "the list is past the limit of %d million elements or 2 GiB",
		      LIMIT_ELEMENTS / 1000000);
}

bool refuse_short_list(GError **error, const char *origin, size_t count, gint64 minimum)
{
	if (count == 0 && minimum == 1)
		return refuse(error, origin, 0, "there are no elements (--min-elements 0 allows that)");
	return refuse(error, origin, 0,
		      "the list has %zu of the %" G_GINT64_FORMAT " elements that --min-elements asks for",
		      count, minimum);
}
