#include "base/show.h"

#include <stdbool.h>
#include <string.h>

/* The length of the printable character at `at`, or 0 if there is none. */
static size_t printable_length(const char *at, size_t left)
{
	if (g_ascii_isprint(*at))
		return 1;
	gunichar character = g_utf8_get_char_validated(at, (gssize)left);
	if (!g_unichar_validate(character) || g_unichar_iscntrl(character))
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

void show_text(GString *out, const char *bytes, size_t size)
{
	append_escaped(out, bytes, size, " ", "");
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

void show_span(GString *out, gint64 microseconds)
{
	int seconds = (int)(microseconds / G_TIME_SPAN_SECOND);
	if (seconds < 1)
		g_string_append_printf(out, "%dms", (int)(microseconds / G_TIME_SPAN_MILLISECOND));
	else if (seconds < 60)
		g_string_append_printf(out, "%d.%ds", seconds, (int)(microseconds / 100000 % 10));
	else if (seconds < 3600)
		g_string_append_printf(out, "%dm%02ds", seconds / 60, seconds % 60);
	else
		g_string_append_printf(out, "%dh%02dm", seconds / 3600, seconds / 60 % 60);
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
	g_snprintf(text, TIMESTAMP_SIZE, "%04d-%02d-%02dT%02d:%02d:%02d.%03dZ", g_date_get_year(&date),
		   g_date_get_month(&date), g_date_get_day(&date), in_day / 3600000, in_day / 60000 % 60,
		   in_day / 1000 % 60, in_day % 1000);
	return text;
}
