/* The cross product of dimensions. `factors` holds their ElementLists. */
#pragma once

#include "dimension/list.h"

/* Renames to DIMENSION.ATTRIBUTE each attribute that is called as a dimension is, or as an attribute of
 * another dimension. */
void cross_qualify_attributes(GPtrArray *factors);

/* Crosses them, the last one fastest, and keeps a reference to the array. */
ElementList *cross_product(GPtrArray *factors, GError **error);
