/* The little that we do with URLs ourselves. */
#pragma once

#include <glib.h>
#include <stdbool.h>

bool url_is_http(const char *url);
bool url_is_https(const char *url);

/* The rest take only a URL for which one of those holds. */

/* Scheme, host and port, in one spelling. The caller frees it. */
char *url_origin(const char *url);

int url_port(const char *url);

/* Sets `out` to the URL with the spaces and the bytes past ASCII after its host percent-encoded. */
void url_assign(GString *out, const char *url);

/* Its user and password as an Authorization header spells them, or NULL. The caller frees it. */
char *url_basic_token(const char *url);

/* Gives `url` the user and password of `other`, unless it has its own. */
void url_inherit_user(GString *url, const char *other);
