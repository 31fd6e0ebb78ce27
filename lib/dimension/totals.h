/* Tells a table's elements from its totals and footnotes. */
#pragma once

#include "dimension/list.h"

/* Among the rows in `keep`, drops a last row that is a total beyond doubt, and refuses any that may not be an
 * element. `first_short_row` is the first with fewer cells than the header, or SIZE_MAX. */
bool totals_exclude(const ElementList *list, size_t first_short_row, bool *keep, GError **error);
