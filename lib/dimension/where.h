/* The --where conditions: ATTRIBUTE=VALUE, ATTRIBUTE!=VALUE, and COLUMN=* on the element's own column. */
#pragma once

#include "dimension/list.h"

/* Returns whether each row passes; the caller frees the array. *names_elements, unless it is NULL, says
 * whether the conditions spell out which elements to keep. */
bool *where_apply(const ElementList *list, const GPtrArray *where, bool *names_elements, GError **error);
