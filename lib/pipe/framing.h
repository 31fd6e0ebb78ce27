/* Refuses a stream that is not rows of bytes, with the way to convert it. For this folder only. */
#pragma once

#include "pipe/search.h"

/* `text` is the start of the stream. */
bool framing_check_encoding(const Layout *layout, Span text, GError **error);
/* `row` is the one in question, or as much of it as has come. */
bool framing_check_terminator(const Search *search, Span row, GError **error);
