/* What a body's Content-Type says of it, or else its first characters. A type is a whole header. For this
 * folder only. */
#pragma once

#include "work/template.h"

/* What a header's name or a method is made of. */
#define HTTP_TOKEN G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "!#$%&'*+-.^_`|~"

/* The one among the user's headers, or NULL. */
const char *media_given(const Options *options);
const char *media_guess(const char *text);

/* One with a placeholder may turn out to be. */
bool media_is_textual(const char *type);
Context media_context(const char *type);

/* The charset that the type names, or else the XML declaration at the start of these bytes, or NULL. `type`
 * may be NULL. The caller frees it. */
char *media_charset(const char *type, const char *bytes, size_t size);
