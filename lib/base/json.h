/* Jansson, with scoped clean-up and strings that it cannot refuse. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Invalid UTF-8 becomes U+FFFD. NULL becomes null. */
json_t *json_from_text(const char *text);
json_t *json_from_bytes(const char *bytes, size_t size);
/* Milliseconds since 1970 as UTC text, such as 2026-01-31T23:59:59.999Z. 0 becomes null. */
json_t *json_from_time(gint64 ms);

/* An object's member: NULL, or 0, if it is missing or of another type. */
const char *json_text_at(const json_t *object, const char *key);
gint64 json_number_at(const json_t *object, const char *key);

/* Appends the value, on one line. */
void json_append(GString *out, const json_t *value);
/* Appends the text as a string in quotes. Fails, appending nothing, unless it is UTF-8. */
bool json_append_string(GString *out, const char *text);
/* The same, but invalid UTF-8 becomes U+FFFD. */
void json_append_text(GString *out, const char *text);
/* Appends what stands between the quotes for these bytes, which may be any part of a UTF-8 text. */
void json_append_escaped(GString *out, const char *bytes, size_t size);
