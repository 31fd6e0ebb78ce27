/* Settles a stream's separator, its quoting and its key's column. For this folder only. */
#pragma once

#include "pipe/search.h"

/* The dialect with which to look at the first rows. */
Dialect dialect_probe(const Layout *layout);
/* `row` is the one in question: the header, or else the first. */
bool dialect_settle(const Search *search, Span row, Dialect *dialect, GError **error);
