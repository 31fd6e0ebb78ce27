#include "dimension/span.h"

#include "base/name.h"

#include <string.h>

Span span_of(const char *text)
{
	return (Span){ text, strlen(text) };
}

Span span_of_line(const char *text)
{
	return (Span){ text, strcspn(text, "\r\n") };
}

const char *skip_byte_order_mark(const char *at, const char *end)
{
	return end - at >= 3 && memcmp(at, "\xEF\xBB\xBF", 3) == 0 ? at + 3 : at;
}

static bool is_padding(const char *text, size_t size)
{
	if (size == 1)
		return g_ascii_isspace(*text);
	return size == 2 ? memcmp(text, "\xC2\xA0", 2) == 0 : skip_byte_order_mark(text, text + size) > text;
}

static size_t padding_size(Span span, bool at_end)
{
	for (size_t size = 1; size <= MIN(span.length, 3); size++)
		if (is_padding(span.text + (at_end ? span.length - size : 0), size))
			return size;
	return 0;
}

Span span_trim(Span span)
{
	if (span.length > 0 && g_ascii_isgraph(span.text[0]) && g_ascii_isgraph(span.text[span.length - 1]))
		return span;
	for (size_t size; (size = padding_size(span, false)) > 0; span.length -= size)
		span.text += size;
	for (size_t size; (size = padding_size(span, true)) > 0;)
		span.length -= size;
	return span;
}

bool span_is_name(Span span, const char *name)
{
	if (span.length == 0)
		return *name == '\0';
	if ((guchar)(*span.text | *name) < 0x80 && g_ascii_tolower(*span.text) != g_ascii_tolower(*name))
		return false;
	g_autofree char *text = g_strndup(span.text, span.length);
	return name_equal(text, name);
}

char *tm1_name_fold(const char *name)
{
	char *folded = name_fold(name);
	char *out = folded;
	for (const char *in = folded; *in; in++)
		if (*in != ' ')
			*out++ = *in;
	*out = '\0';
	return folded;
}
