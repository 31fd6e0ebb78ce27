/* The one place where bytes become text. */
#pragma once

#include "base/error.h"

/* Converts a whole input to UTF-8. Its byte-order mark, which is dropped, or else `encoding` names the
 * character set; with neither it is UTF-8. Invalid text is an ERROR_INPUT that names `origin` and the line.
 * The result is NUL-terminated and the caller's; *text_size leaves that NUL out. */
char *text_decode(const char *bytes, size_t size, const char *encoding, const char *origin, size_t *text_size,
		  GError **error);

/* The same conversion, for an input that arrives in pieces. */
typedef struct TextDecoder TextDecoder;

typedef enum {
	TEXT_SOUND,
	TEXT_INVALID,
	TEXT_HAS_NUL,
	TEXT_IS_WORKBOOK, /* it starts as an .xlsx or .xls file does */
} TextFault;

/* Fails if `encoding`, which may be NULL, is not known. */
TextDecoder *text_decoder_new(const char *encoding, GError **error);
/* Appends to `text` every whole character before the first fault. `last` says that nothing follows. */
TextFault text_decoder_feed(TextDecoder *decoder, const char *bytes, size_t size, bool last, GString *text);
/* Accepts NULL. */
void text_decoder_free(TextDecoder *decoder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TextDecoder, text_decoder_free)

const char *text_fault_describe(TextFault fault);
/* The bytes of the byte-order mark with which this UTF-8 begins, or 0. */
size_t text_mark_size(const char *text);
/* The line, from 1, on which `text` ends. Lines end in LF, CRLF or CR. */
size_t text_last_line(const char *text);
