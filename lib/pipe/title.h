/* Tells a header from what stands above it. For this folder only. */
#pragma once

#include "pipe/search.h"

/* Moves on to where a dimension's table would have its header, if anywhere. The key must have a name. */
void title_skip(Search *search);
/* Refuses the row in question if it looks like a title. It is HEAD_UNFINISHED while rows that are still to
 * come would tell. */
HeadStatus title_check(const Search *search, Span row, GError **error);
