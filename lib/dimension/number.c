#include "dimension/number.h"

#include <glib.h>
#include <math.h>
#include <string.h>

static const char DIGITS[] = "0123456789";

/* The size of a thousands separator that has exactly three digits after it, or 0. */
static size_t separator_size(const char *text, char mark)
{
	static const char *const separators[] = { ",",           ".", " ", "'", "\xC2\xA0", "\xE2\x80\xAF",
						  "\xE2\x80\x99" };
	for (size_t i = 0; *text && *text != mark && i < G_N_ELEMENTS(separators); i++) {
		size_t size = strlen(separators[i]);
		if (strncmp(text, separators[i], size) == 0 && strspn(text + size, DIGITS) == 3)
			return size;
	}
	return 0;
}

bool number_parse(const char *text, char mark, double *value)
{
	char plain[64];
	if (strlen(text) >= sizeof plain)
		return false;
	size_t sign = *text == '-' || *text == '+';
	size_t digits = strspn(text + sign, DIGITS);
	bool may_group = digits >= 1 && digits <= 3 && text[sign] != '0';
	char *out = mempcpy(plain, text, sign + digits);
	text += sign + digits;
	for (size_t size; may_group && (size = separator_size(text, mark)) > 0; text += size + 3)
		out = mempcpy(out, text + size, 3);
	if (*text == mark) {
		*out++ = '.';
		text++;
	}
	if (text[strspn(text, "0123456789eE+-")] != '\0')
		return false;
	g_stpcpy(out, text);
	char *end;
	*value = g_ascii_strtod(plain, &end);
	return end > plain && *end == '\0' && isfinite(*value);
}
