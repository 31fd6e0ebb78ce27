/* Groups the dimension options, in the order given, into dimensions. */
#pragma once

#include "settings/options.h"

/* An empty array of DimensionSpec that frees what its members own. */
GArray *dimensions_new(void);

/* Fills options->dimensions from the assignments, with at least one. */
bool dimensions_gather(Options *options, GError **error);
