#include "base/text.h"

#include <errno.h>
#include <string.h>

#define UTF8_MARK "\xEF\xBB\xBF"

enum {
	PIECE_BYTES = 64 * 1024,
};

struct TextDecoder {
	GString *pending; /* the start of a signature or of a character */
	GIConv converter; /* NULL for UTF-8 */
	bool past_signature;
};

/* UTF-32LE comes before UTF-16LE, whose mark it begins with. Workbooks have no encoding. */
static const struct {
	const char *bytes;
	size_t size;
	const char *encoding;
} signatures[] = {
	{ UTF8_MARK, 3, "UTF-8" },
	{ "\xFF\xFE\0\0", 4, "UTF-32LE" },
	{ "\0\0\xFE\xFF", 4, "UTF-32BE" },
	{ "\xFF\xFE", 2, "UTF-16LE" },
	{ "\xFE\xFF", 2, "UTF-16BE" },
	{ "PK\3\4", 4, NULL },
	{ "\xD0\xCF\x11\xE0\xA1\xB1", 6, NULL },
};

static bool use_encoding(TextDecoder *decoder, const char *encoding)
{
	g_clear_pointer(&decoder->converter, g_iconv_close);
	if (!encoding || g_ascii_strcasecmp(encoding, "UTF-8") == 0)
		return true;
	GIConv converter = g_iconv_open("UTF-8", encoding);
	if ((gintptr)converter == -1)
		return false;
	decoder->converter = converter;
	return true;
}

TextDecoder *text_decoder_new(const char *encoding, GError **error)
{
	g_autoptr(TextDecoder) decoder = g_new0(TextDecoder, 1);
	decoder->pending = g_string_new(NULL);
	if (use_encoding(decoder, encoding))
		return g_steal_pointer(&decoder);
	error_set(error, ERROR_INPUT,
		  "\"%s\" is not a known encoding (try windows-1252; iconv -l lists them)", encoding);
	return NULL;
}

void text_decoder_free(TextDecoder *decoder)
{
	if (!decoder)
		return;
	use_encoding(decoder, NULL);
	g_string_free(decoder->pending, TRUE);
	g_free(decoder);
}

/* Waits for more only while the bytes so far could still become a signature. */
static TextFault read_signature(TextDecoder *decoder, bool last)
{
	GString *pending = decoder->pending;
	for (size_t i = 0; i < G_N_ELEMENTS(signatures); i++) {
		bool whole = pending->len >= signatures[i].size;
		if (memcmp(pending->str, signatures[i].bytes, MIN(pending->len, signatures[i].size)) != 0 ||
		    (!whole && last))
			continue;
		if (!whole)
			return TEXT_SOUND;
		if (!signatures[i].encoding)
			return TEXT_IS_WORKBOOK;
		if (!use_encoding(decoder, signatures[i].encoding))
			return TEXT_INVALID;
		g_string_erase(pending, 0, (gssize)signatures[i].size);
		break;
	}
	decoder->past_signature = true;
	return TEXT_SOUND;
}

static TextFault copy_utf8(GString *pending, GString *text)
{
	const char *end;
	g_utf8_validate(pending->str, (gssize)pending->len, &end);
	g_string_append_len(text, pending->str, end - pending->str);
	g_string_erase(pending, 0, end - pending->str);
	if (pending->len > 0 && pending->str[0] == '\0')
		return TEXT_HAS_NUL;
	bool may_be_cut = pending->len < 4 && !strchr(pending->str, '\n');
	return may_be_cut ? TEXT_SOUND : TEXT_INVALID;
}

/* With `in` NULL, this flushes a letter that was held back in case an accent followed. */
static TextFault convert(GIConv converter, char **in, gsize *left, GString *text)
{
	int cause;
	do {
		char buffer[16384];
		char *out = buffer;
		gsize room = sizeof buffer;
		cause = g_iconv(converter, in, left, &out, &room) == (gsize)-1 ? errno : 0;
		size_t length = strnlen(buffer, sizeof buffer - room);
		g_string_append_len(text, buffer, (gssize)length);
		if (buffer + length < out)
			return TEXT_HAS_NUL;
	} while (cause == E2BIG);
	return cause == EILSEQ ? TEXT_INVALID : TEXT_SOUND;
}

static TextFault convert_pending(TextDecoder *decoder, bool last, GString *text)
{
	char *in = decoder->pending->str;
	gsize left = decoder->pending->len;
	TextFault fault = convert(decoder->converter, &in, &left, text);
	g_string_erase(decoder->pending, 0, in - decoder->pending->str);
	return fault == TEXT_SOUND && last ? convert(decoder->converter, NULL, &left, text) : fault;
}

TextFault text_decoder_feed(TextDecoder *decoder, const char *bytes, size_t size, bool last, GString *text)
{
	g_string_append_len(decoder->pending, bytes, (gssize)size);
	TextFault fault = decoder->past_signature ? TEXT_SOUND : read_signature(decoder, last);
	if (!decoder->past_signature)
		return fault;
	fault = decoder->converter ? convert_pending(decoder, last, text) : copy_utf8(decoder->pending, text);
	return fault == TEXT_SOUND && last && decoder->pending->len > 0 ? TEXT_INVALID : fault;
}

const char *text_fault_describe(TextFault fault)
{
	static const char *const descriptions[] = {
		[TEXT_SOUND] = "the text is sound",
		[TEXT_INVALID] = "the text is not valid in its encoding, which is UTF-8 by default",
		[TEXT_HAS_NUL] = "the text has a NUL byte in it",
		[TEXT_IS_WORKBOOK] = "this is an Excel workbook or an archive, not text",
	};
	return descriptions[fault];
}

size_t text_mark_size(const char *text)
{
	return g_str_has_prefix(text, UTF8_MARK) ? strlen(UTF8_MARK) : 0;
}

size_t text_last_line(const char *text)
{
	size_t line = 1;
	for (; *text; text++)
		line += *text == '\n' || (*text == '\r' && text[1] != '\n');
	return line;
}

char *text_decode(const char *bytes, size_t size, const char *encoding, const char *origin, size_t *text_size,
		  GError **error)
{
	g_autoptr(TextDecoder) decoder = text_decoder_new(encoding, error);
	if (!decoder)
		return NULL;
	g_autoptr(GString) text = g_string_sized_new(size);
	/* The decoder copies what it is fed. */
	TextFault fault = TEXT_SOUND;
	for (; fault == TEXT_SOUND && size > PIECE_BYTES; bytes += PIECE_BYTES, size -= PIECE_BYTES)
		fault = text_decoder_feed(decoder, bytes, PIECE_BYTES, false, text);
	if (fault == TEXT_SOUND)
		fault = text_decoder_feed(decoder, bytes, size, true, text);
	if (fault != TEXT_SOUND) {
		error_set(error, ERROR_INPUT, "%s:%zu: %s", origin, text_last_line(text->str),
			  text_fault_describe(fault));
		return NULL;
	}
	if (text_size)
		*text_size = text->len;
	return g_string_free(g_steal_pointer(&text), FALSE);
}
