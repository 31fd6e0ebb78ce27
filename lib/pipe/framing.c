#include "pipe/framing.h"

#include "dimension/refusal.h"

#include <string.h>

bool framing_check_encoding(const Layout *layout, Span text, GError **error)
{
	if (layout->nul_separated || text.length < 4)
		return true;
	const char *start = text.text;
	bool is_marked = memcmp(start, "\xFF\xFE", 2) == 0 || memcmp(start, "\xFE\xFF", 2) == 0 ||
			 memcmp(start, "\0\0\xFE\xFF", 4) == 0;
	bool is_wide = !start[0] != !start[1] && !start[0] == !start[2] && !start[1] == !start[3];
	if (is_marked || (is_wide && layout->format != FORMAT_LINES))
		return refuse(error, layout->origin, 0,
			      "this is UTF-16 or UTF-32, which cannot be cut byte by byte; convert it first, "
			      "as with iconv -f UTF-16 -t UTF-8%s",
			      is_marked ? "" : " (or use -0, if its rows end in NUL)");
	if (memcmp(start, "\x1F\x8B\x08", 3) == 0)
		return refuse(error, layout->origin, 0,
			      "this is compressed, not text; pass it through zcat first");
	g_autoptr(TextDecoder) decoder = text_decoder_new(NULL, NULL);
	g_autoptr(GString) decoded = g_string_new(NULL);
	return text_decoder_feed(decoder, start, MIN(text.length, 8), true, decoded) != TEXT_IS_WORKBOOK ||
	       refuse_text(error, layout->origin, 0, TEXT_IS_WORKBOOK, false);
}

/* Rows that end in something else would all pass for one, or worse, for the header. */
bool framing_check_terminator(const Search *search, Span row, GError **error)
{
	const Layout *layout = search->layout;
	bool has_end = row.length > 0 && row.text[row.length - 1] == search->probe.terminator;
	if (layout->format == FORMAT_LINES || (has_end && !layout->header_row))
		return true;
	row = span_trim(row);
	if (layout->nul_separated)
		return !layout->header_row || has_end || !memchr(row.text, '\n', row.length) ||
		       search_refuse(search, error, "has line ends in it and no NUL; leave out -0");
	if (memchr(row.text, '\0', row.length))
		return search_refuse(search, error, "has a NUL byte in it; use -0 for rows that end in NUL");
	const char *cr = memchr(row.text, '\r', row.length);
	return !cr || cr[1] == '\n' ||
	       search_refuse(
		       search, error,
		       "has a carriage return in it; if rows end in that alone, convert them first with "
		       "tr '\\r' '\\n'");
}
