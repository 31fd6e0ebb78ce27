/* Turns what the user said of the dimensions into one list. */
#pragma once

#include "dimension/list.h"
#include "dimension/spec.h"

/* Runs a --from-command script and returns all that it printed, or NULL if it failed. */
typedef GBytes *(*ListCommand)(const char *script, void *context, GError **error);

/* Reads every dimension whole, filters each, and crosses them, the last one fastest. Repeats are kept,
 * except in a hierarchy. A dimension with no --min-elements needs 1, or `stdin_minimum` on standard input. */
ElementList *dimension_load(const DimensionSpec *specs, size_t count, int64_t stdin_minimum,
			    ListCommand run_command, void *context, GError **error);

/* Whether these are one plain list on standard input, which an ElementStream can read as it comes. */
bool dimension_can_stream(const DimensionSpec *specs, size_t count);
