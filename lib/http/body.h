/* Lets a thousand requests with one large body hold it once. */
#pragma once

#include <glib.h>

/* A new reference to a copy of `body`, or NULL for NULL. `last` is the caller's, and keeps the latest copy.
 */
GBytes *body_share(GBytes **last, const GString *body);
