/* Ranges of whole numbers, months and days. */
#pragma once

#include "dimension/list.h"

/* The elements of "A..B", both ends included, as the dimension `name`. */
ElementList *range_expand(const char *name, const char *range, GError **error);
