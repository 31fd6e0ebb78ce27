/* A dimension from one of TM1's exports. */
#pragma once

#include "dimension/list.h"
#include "dimension/spec.h"

/* For text that was to be read as a table: fails if it has Bedrock's header. */
bool export_rule_out(const char *text, const char *origin, GError **error);

/* The leaves in `text` that the spec asks for. `format` is FORMAT_CMA or FORMAT_BEDROCK. */
ElementList *export_read(const char *text, Format format, const DimensionSpec *spec, const char *origin,
			 GError **error);
