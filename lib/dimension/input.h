/* Reads a dimension's file, standard input or command output. */
#pragma once

#include "dimension/dimension.h"

typedef struct {
	const DimensionSpec *spec;
	const Providers *providers;
} Input;

/* What errors call it. */
const char *input_origin(const DimensionSpec *spec);

/* All of it, as a plain list. */
ElementList *input_read_list(const Input *input, GError **error);
/* All of it, as UTF-8. The caller frees it. */
char *input_read_text(const Input *input, GError **error);
