#include "http/answer.h"

#include "http/status.h"

#include <stdlib.h>
#include <string.h>

enum {
	/* Added to zlib's window size, this accepts its own header and gzip's. */
	EITHER_HEADER = 32,
	PIECE_SIZE = 64 * 1024,
};

void answer_init(Answer *answer)
{
	*answer = (Answer){ .headers = g_string_new(NULL) };
}

void answer_reset(Answer *answer)
{
	if (answer->packed)
		libcurl.inflateEnd(answer->packed);
	g_free(answer->packed);
	*answer = (Answer){ .headers = g_string_truncate(answer->headers, 0) };
}

void answer_clear(Answer *answer)
{
	answer_reset(answer);
	g_string_free(answer->headers, true);
}

static void add_trimmed(GString *headers, const char *start, const char *end)
{
	while (start < end && g_ascii_isspace(*start))
		start++;
	while (start < end && g_ascii_isspace(end[-1]))
		end--;
	g_string_append_c(g_string_append_len(headers, start, (gssize)strnlen(start, (size_t)(end - start))),
			  '\0');
}

bool answer_add_line(Answer *answer, const char *line, size_t size)
{
	/* Trailers are of no use to us, and libcurl lets any number through. */
	if (answer->head_ended)
		return true;
	answer->head_size += size;
	if (answer_head_is_too_large(answer))
		return false;
	const char *mark;
	if (!answer->status && size > strlen("HTTP/") &&
	    g_ascii_strncasecmp(line, "HTTP/", strlen("HTTP/")) == 0 && (mark = memchr(line, ' ', size))) {
		/* Its line end stops the reading. */
		int status = (int)strtol(mark, NULL, 10);
		answer->status = status >= STATUS_FIRST_FINAL ? status : 0;
	} else if (answer->status && (mark = memchr(line, ':', size))) {
		add_trimmed(answer->headers, line, mark);
		add_trimmed(answer->headers, mark + 1, line + size);
	} else if (answer->status && size <= strlen("\r\n")) {
		answer->head_ended = true;
	}
	return true;
}

bool answer_head_is_too_large(const Answer *answer)
{
	return answer->head_size > LARGEST_HEAD;
}

const char *answer_header(const Answer *answer, const char *name, size_t index)
{
	const GString *headers = answer->headers;
	size_t length = strlen(name);
	for (const char *at = headers->str; at < headers->str + headers->len;) {
		const char *value = at + strlen(at) + 1;
		if (value == at + length + 1 && g_ascii_strcasecmp(at, name) == 0 && index-- == 0)
			return value;
		at = value + strlen(value) + 1;
	}
	return NULL;
}

static bool is_zlib(const char *encoding)
{
	return encoding && (strcasestr(encoding, "gzip") || strcasestr(encoding, "deflate"));
}

static const char *find_foreign(const char *encoding)
{
	static const char *const packings[] = { "br", "zstd", "compress" };
	for (size_t i = 0; encoding && i < G_N_ELEMENTS(packings); i++)
		if (g_ascii_strcasecmp(encoding, packings[i]) == 0)
			return packings[i];
	return NULL;
}

const char *answer_foreign_packing(const Answer *answer)
{
	return answer->has_body ? find_foreign(answer_header(answer, "Content-Encoding", 0)) : NULL;
}

static size_t count_packings(const Answer *answer, const char *header)
{
	size_t count = 0;
	const char *value;
	for (size_t i = 0; (value = answer_header(answer, header, i)); i++) {
		g_auto(GStrv) names = g_strsplit(value, ",", -1);
		for (char **name = names; *name; name++)
			count += is_zlib(*name) || find_foreign(g_strstrip(*name));
	}
	return count;
}

bool answer_is_packed_twice(const Answer *answer)
{
	return answer->has_body &&
	       count_packings(answer, "Content-Encoding") + count_packings(answer, "Transfer-Encoding") > 1;
}

static bool begin_body(Answer *answer)
{
	answer->has_body = true;
	if (!is_zlib(answer_header(answer, "Content-Encoding", 0)) &&
	    !is_zlib(answer_header(answer, "Transfer-Encoding", 0)))
		return true;
	answer->packed = g_new0(z_stream, 1);
	return libcurl.inflateInit2_(answer->packed, MAX_WBITS + EITHER_HEADER, ZLIB_VERSION,
				     sizeof(z_stream)) == Z_OK;
}

static bool unpack(Answer *answer, AnswerReader read, void *context)
{
	z_stream *stream = answer->packed;
	char piece[PIECE_SIZE];
	do {
		/* One gzip member may follow another. */
		if (answer->pack_ended)
			libcurl.inflateReset(stream);
		stream->next_out = (Bytef *)piece;
		stream->avail_out = sizeof piece;
		int code = libcurl.inflate(stream, Z_NO_FLUSH);
		if (code != Z_OK && code != Z_STREAM_END && code != Z_BUF_ERROR)
			return false;
		answer->pack_ended = code == Z_STREAM_END;
		if (stream->avail_out < sizeof piece)
			read(context, piece, sizeof piece - stream->avail_out);
	} while (stream->avail_in > 0 || (stream->avail_out == 0 && !answer->pack_ended));
	return true;
}

bool answer_add_body(Answer *answer, const char *bytes, size_t size, AnswerReader read, void *context)
{
	if (size == 0)
		return true;
	if (!answer->has_body && !begin_body(answer))
		return false;
	if (!answer->packed) {
		read(context, bytes, size);
		return true;
	}
	answer->packed->next_in = (const Bytef *)bytes;
	answer->packed->avail_in = (uInt)size;
	return unpack(answer, read, context);
}

bool answer_is_cut(const Answer *answer)
{
	return !answer->head_ended || (answer->packed && !answer->pack_ended);
}
