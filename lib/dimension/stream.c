#include "dimension/stream.h"

#include "base/name.h"
#include "dimension/directive.h"
#include "dimension/refusal.h"
#include "dimension/span.h"

#include <string.h>

struct ElementStream {
	const DimensionSpec *spec;
	const char *origin;
	ElementSink sink;
	void *context;

	TextDecoder *decoder; /* made at the first read, where failure can be reported */
	GString *text;        /* what no separator has ended yet */
	size_t line;          /* under -0, the element's number */
	bool after_cr;
	size_t count;
	char *first; /* the first element, which the second may show to be a heading */
	bool first_held;
	bool starts_empty;
};

ElementStream *element_stream_new(const DimensionSpec *spec, const char *origin, ElementSink sink,
				  void *context)
{
	ElementStream *stream = g_new(ElementStream, 1);
	*stream = (ElementStream){ .spec = spec,
				   .origin = origin,
				   .sink = sink,
				   .context = context,
				   .text = g_string_new(NULL),
				   .line = 1 };
	return stream;
}

void element_stream_free(ElementStream *stream)
{
	if (!stream)
		return;
	text_decoder_free(stream->decoder);
	g_string_free(stream->text, TRUE);
	g_free(stream->first);
	g_free(stream);
}

/* Excel saves tab-separated tables as .txt, and PowerShell puts quotes around every name. */
static bool has_cell(const char *line, const char *name)
{
	g_auto(GStrv) cells = g_strsplit_set(line, TABLE_SEPARATORS, LIMIT_COLUMNS);
	for (char **cell = cells; *cell; cell++)
		if (span_is_name(span_trim(span_of(g_strdelimit(*cell, "\"", ' '))), name))
			return true;
	return false;
}

static bool is_table_start(const char *line, const char *dimension)
{
	bool is_named = strlen(dimension) > 1 && strcmp(dimension, UNNAMED_DIMENSION) != 0;
	return directive_is_type(span_of(line)) || g_str_has_prefix(line, "\"Export from dimension") ||
	       directive_separator(span_of(line)) ||
	       (is_named && (name_equal(line, dimension) || has_cell(line, dimension)));
}

static bool is_dashes(Span line)
{
	for (size_t i = 0; i < line.length; i++)
		if (!strchr("-+ ", line.text[i]))
			return false;
	return line.length >= 2 && line.text[0] == '-' && line.text[1] == '-';
}

/* Get-ChildItem puts empty lines and the folder's name above the heading. */
static bool is_underline(const ElementStream *stream, Span line)
{
	if (!stream->first || stream->count > (stream->starts_empty ? 3 : 2) || !is_dashes(line))
		return false;
	return line.length >= 3 || (line.length == strlen(stream->first) && g_ascii_isalpha(*stream->first));
}

static void release_first(ElementStream *stream)
{
	if (stream->first && stream->first_held)
		stream->sink(stream->first, strlen(stream->first), stream->context);
	stream->first_held = false;
}

/* PowerShell puts an empty line above a table, so only then is the first element kept waiting. */
static bool take_first(ElementStream *stream, Span element, GError **error)
{
	stream->first = g_strndup(element.text, element.length);
	if (is_table_start(stream->first, stream->spec->name))
		return refuse(error, stream->origin, stream->line,
			      "\"%.80s\" looks like the head of a table; use --format csv or bedrock if it "
			      "is, or --format "
			      "lines if it is an element",
			      stream->first);
	stream->first_held = true;
	stream->starts_empty = stream->line > 1;
	if (!stream->starts_empty)
		release_first(stream);
	return true;
}

static bool take_line(ElementStream *stream, Span line, GError **error)
{
	Span element = span_trim(line);
	if (element.length == 0)
		return true;
	if (++stream->count == 1 && stream->spec->format != FORMAT_LINES)
		return take_first(stream, element, error);
	if (is_underline(stream, element))
		return refuse(error, stream->origin, stream->line,
			      "this line underlines a heading, as in a table formatted for the screen; in "
			      "psql use -At, in PowerShell Select-Object -ExpandProperty or Export-Csv, or "
			      "use --format lines if both lines are elements");
	release_first(stream);
	stream->sink(element.text, element.length, stream->context);
	return true;
}

static bool take(ElementStream *stream, Span piece, GError **error)
{
	if (piece.length > LIMIT_ELEMENT_BYTES)
		return refuse_long_element(error, stream->origin, stream->line);
	if (!stream->spec->nul_separated)
		return take_line(stream, piece, error);
	if (piece.length == 0)
		return refuse(error, stream->origin, 0, "element %zu is empty", stream->line);
	stream->count++;
	stream->sink(piece.text, piece.length, stream->context);
	return true;
}

/* The first `scanned` bytes are known to hold no separator. */
static bool split(ElementStream *stream, size_t scanned, GError **error)
{
	const char *start = stream->text->str;
	const char *end = start + stream->text->len;
	const char *separators = stream->spec->nul_separated ? "" : "\r\n";
	for (const char *at = start + scanned; (at += strcspn(at, separators)) < end; start = ++at) {
		bool ends_crlf = stream->after_cr && at == start && *at == '\n';
		stream->after_cr = *at == '\r';
		if (!take(stream, (Span){ start, (size_t)(at - start) }, error))
			return false;
		stream->line += !ends_crlf;
	}
	g_string_erase(stream->text, 0, start - stream->text->str);
	return stream->text->len <= LIMIT_ELEMENT_BYTES ||
	       refuse_long_element(error, stream->origin, stream->line);
}

static bool advance(ElementStream *stream, const char *bytes, size_t size, bool last, GError **error)
{
	size_t scanned = stream->text->len;
	if (stream->spec->nul_separated) {
		g_string_append_len(stream->text, bytes, (gssize)size);
		return split(stream, scanned, error);
	}
	if (!stream->decoder)
		stream->decoder = text_decoder_new(stream->spec->encoding, error);
	if (!stream->decoder)
		return false;
	TextFault fault = text_decoder_feed(stream->decoder, bytes, size, last, stream->text);
	return split(stream, scanned, error) &&
	       (fault == TEXT_SOUND || refuse_text(error, stream->origin, stream->line, fault, true));
}

bool element_stream_feed(ElementStream *stream, const char *bytes, size_t size, GError **error)
{
	return advance(stream, bytes, size, false, error);
}

bool element_stream_end(ElementStream *stream, GError **error)
{
	if (!advance(stream, "", 0, true, error))
		return false;
	if (stream->text->len > 0 && !take(stream, (Span){ stream->text->str, stream->text->len }, error))
		return false;
	release_first(stream);
	return (int64_t)stream->count >= stream->spec->min_elements ||
	       refuse_short_list(error, stream->origin, stream->count, stream->spec->min_elements);
}
