/* A dimension from a CSV or TSV table. */
#pragma once

#include "dimension/list.h"
#include "dimension/spec.h"

/* The rows of `text` that the spec asks for. `separators` are those that the table may use, the likeliest
 * first. */
ElementList *table_read(const char *text, const char *separators, const DimensionSpec *spec,
			const char *origin, GError **error);
