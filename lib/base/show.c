#include "base/show.h"

#include <stdbool.h>
#include <string.h>

enum {
	EXCERPT_BYTES = 100,
};

/* Beside the controls, those that break a line or turn the rest of it round. */
static bool steers(gunichar character)
{
	return g_unichar_iscntrl(character) || (character >= 0x2028 && character <= 0x202e) ||
	       (character >= 0x2066 && character <= 0x2069);
}

static bool is_plain(char byte)
{
	return byte >= ' ' && byte <= '~';
}

/* Appends the plain ASCII that the bytes begin with, and returns where that ends. */
static const char *append_plain(GString *out, const char *bytes, const char *end)
{
	const char *at = bytes;
	while (at < end && is_plain(*at))
		at++;
	g_string_append_len(out, bytes, at - bytes);
	return at;
}

/* The length of the printable character at `at`, or 0 if there is none. */
static size_t printable_length(const char *at, size_t left)
{
	if (is_plain(*at))
		return 1;
	gunichar character = g_utf8_get_char_validated(at, (gssize)left);
	if (!g_unichar_validate(character) || steers(character))
		return 0;
	return (size_t)(g_utf8_next_char(at) - at);
}

/* Each character in `quoted` gets a backslash. */
static void append_escaped(GString *out, const char *bytes, size_t size, const char *tab, const char *quoted)
{
	for (const char *at = bytes, *end = bytes + size; at < end;) {
		size_t length = printable_length(at, (size_t)(end - at));
		if (length && strchr(quoted, *at))
			g_string_append_c(out, '\\');
		if (length)
			g_string_append_len(out, at, (gssize)length);
		else if (*at == '\t')
			g_string_append(out, tab);
		else if (*at == '\n' || *at == '\r')
			g_string_append(out, *at == '\n' ? "\\n" : "\\r");
		else
			g_string_append_printf(out, "\\x%02x", (unsigned char)*at);
		at += MAX(length, 1);
	}
}

void show_text_with_tab(GString *out, const char *bytes, size_t size, const char *tab)
{
	const char *rest = append_plain(out, bytes, bytes + size);
	append_escaped(out, rest, size - (size_t)(rest - bytes), tab, "");
}

void show_text(GString *out, const char *bytes, size_t size)
{
	show_text_with_tab(out, bytes, size, " ");
}

void show_json(GString *out, const char *json, size_t size)
{
	for (const char *end = json + size; (json = append_plain(out, json, end)) < end;) {
		gunichar character = g_utf8_get_char(json);
		if (character > ' ' && steers(character))
			g_string_append_printf(out, "\\u%04x", character);
		else
			g_string_append_unichar(out, character);
		json = g_utf8_next_char(json);
	}
}

static size_t character_width(const char *at)
{
	if (is_plain(*at))
		return 1;
	gunichar character = g_utf8_get_char(at);
	return g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 2 : 1;
}

size_t show_width(const char *shown)
{
	size_t width = 0;
	for (; *shown; shown = g_utf8_next_char(shown))
		width += character_width(shown);
	return width;
}

size_t show_fitting(const char *shown, size_t width)
{
	const char *at = shown;
	for (size_t used = 0; *at && (used += character_width(at)) <= width;)
		at = g_utf8_next_char(at);
	return (size_t)(at - shown);
}

/* Moves back to where a character starts. */
static size_t character_start(const char *text, size_t at)
{
	while (at > 0 && (text[at] & 0xc0) == 0x80)
		at--;
	return at;
}

void show_text_briefly(GString *out, const char *text, size_t length)
{
	size_t size = strlen(text);
	size_t tail = 0;
	if (size > length) {
		show_text(out, text, character_start(text, length / 2));
		g_string_append(out, "...");
		tail = character_start(text, size - length / 2);
	}
	show_text(out, text + tail, size - tail);
}

char *show_excerpt(const char *text)
{
	size_t size = strnlen(text, EXCERPT_BYTES);
	bool is_cut = text[size] != '\0';
	GString *excerpt = g_string_new(NULL);
	show_text(excerpt, text, is_cut ? character_start(text, size) : size);
	return g_string_free(g_string_append(excerpt, is_cut ? "..." : ""), FALSE);
}

static bool is_printable(const char *word)
{
	size_t length = 1;
	for (size_t left = strlen(word); left && length; left -= length, word += length)
		length = printable_length(word, left);
	return length != 0;
}

void show_word(GString *out, const char *word)
{
	if (*word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+./:,@%=")]) {
		g_string_append(out, word);
	} else if (is_printable(word)) {
		g_autofree char *quoted = g_shell_quote(word);
		g_string_append(out, quoted);
	} else {
		g_string_append(out, "$'");
		append_escaped(out, word, strlen(word), "\\t", "'\\");
		g_string_append_c(out, '\'');
	}
}

/* Writes the number so that it ends before `end`, and returns where it begins. With a million rows to list,
 * printf would take most of the time. */
static char *put_digits(char *end, guint64 number, int least)
{
	for (; number || least > 0; number /= 10, least--)
		*--end = (char)('0' + number % 10);
	return end;
}

static void append_amount(GString *out, guint64 number, int digits, const char *unit)
{
	char text[sizeof "18446744073709551615"];
	const char *first = put_digits(text + sizeof text, number, digits);
	g_string_append_len(out, first, text + sizeof text - first);
	if (unit)
		g_string_append(out, unit);
}

void show_number(GString *out, gint64 number)
{
	if (number < 0)
		g_string_append_c(out, '-');
	append_amount(out, number < 0 ? -(guint64)number : (guint64)number, 1, NULL);
}

const char *show_plural(gint64 count)
{
	return count == 1 ? "" : "s";
}

void show_span(GString *out, gint64 microseconds)
{
	guint64 ms = (guint64)MAX(microseconds, 0) / 1000;
	guint64 seconds = ms / 1000;
	if (seconds < 1) {
		append_amount(out, ms, 1, "ms");
	} else if (seconds < 60) {
		append_amount(out, seconds, 1, ".");
		append_amount(out, ms / 100 % 10, 1, "s");
	} else if (seconds < 3600) {
		append_amount(out, seconds / 60, 1, "m");
		append_amount(out, seconds % 60, 2, "s");
	} else {
		append_amount(out, seconds / 3600, 1, "h");
		append_amount(out, seconds / 60 % 60, 2, "m");
	}
}

char *show_timestamp(char text[TIMESTAMP_SIZE], gint64 ms)
{
	/* gmtime would first read the time zone's file, which costs more than all else that a short run
	 * prints. */
	const gint64 ms_per_day = G_TIME_SPAN_DAY / G_TIME_SPAN_MILLISECOND;
	const guint32 day_of_1970 = 719163;
	ms = CLAMP(ms, 0, ms_per_day * 365 * 8000);
	GDate date;
	g_date_clear(&date, 1);
	g_date_set_julian(&date, day_of_1970 + (guint32)(ms / ms_per_day));
	int in_day = (int)(ms % ms_per_day);
	memcpy(text, "YYYY-MM-DDThh:mm:ss.mmmZ", sizeof "YYYY-MM-DDThh:mm:ss.mmmZ");
	put_digits(text + strlen("YYYY"), g_date_get_year(&date), 4);
	put_digits(text + strlen("YYYY-MM"), g_date_get_month(&date), 2);
	put_digits(text + strlen("YYYY-MM-DD"), g_date_get_day(&date), 2);
	put_digits(text + strlen("YYYY-MM-DDThh"), in_day / 3600000, 2);
	put_digits(text + strlen("YYYY-MM-DDThh:mm"), in_day / 60000 % 60, 2);
	put_digits(text + strlen("YYYY-MM-DDThh:mm:ss"), in_day / 1000 % 60, 2);
	put_digits(text + strlen("YYYY-MM-DDThh:mm:ss.mmm"), in_day % 1000, 3);
	return text;
}
