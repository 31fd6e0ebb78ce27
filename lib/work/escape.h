/* Keeps a placeholder's value one value in the text of a request. */
#pragma once

#include "base/error.h"

/* Appends `value` to the text so far, which `rest` will follow. Fails if it cannot stay one value there. */
typedef bool (*Escaper)(GString *out, const char *value, const char *rest, GError **error);

/* Percent-encodes. In the host a port may stay, and in the path `.` and `..` are refused. */
bool escape_for_url(GString *out, const char *value, const char *rest, GError **error);
/* Percent-encodes only the control characters. */
bool escape_for_header(GString *out, const char *value, const char *rest, GError **error);
/* Inside a string it escapes. Outside one, a number stays as it is and all else becomes a string. */
bool escape_for_json(GString *out, const char *value, const char *rest, GError **error);
bool escape_for_form(GString *out, const char *value, const char *rest, GError **error);
bool escape_for_xml(GString *out, const char *value, const char *rest, GError **error);
/* Within quotes it doubles them. Outside, it quotes a whole cell that needs it, and refuses a part of one. */
bool escape_for_csv(GString *out, const char *value, const char *rest, GError **error);

/* Adds the value, and what each of those makes of it, to a set that frees its strings. */
void escape_add_spellings(GHashTable *set, const char *value);

/* Whether this piece of JSON ends inside a string, given that it begins outside one, or the reverse. */
bool escape_crosses_json_quote(const char *json, size_t length);
