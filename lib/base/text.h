/* The one place where bytes become text. */
#pragma once

#include "base/error.h"

/* Converts a whole input to UTF-8. Its byte-order mark, which is dropped, or else `encoding` names the
 * character set; with neither it is UTF-8. Invalid text is an ERROR_INPUT that names `origin` and the line.
 * The result is NUL-terminated and the caller's; *text_size leaves that NUL out. */
char *text_decode(const char *bytes, size_t size, const char *encoding, const char *origin, size_t *text_size,
                  GError **error);
