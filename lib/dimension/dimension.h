/* Turns what the user said of the dimensions into one list. */
#pragma once

#include "dimension/list.h"
#include "dimension/spec.h"

/* The sources that others reach. Each returns NULL if it fails. */
typedef struct {
	/* All that a --from-command script printed. */
	GBytes *(*run_command)(const char *script, void *context, GError **error);
	/* The names that the TM1 server gives, as an array that frees them. */
	GPtrArray *(*ask_tm1)(const DimensionSpec *spec, void *context, GError **error);
	/* May be NULL. Returns once there is something to read, or fails to break the reading off. */
	bool (*await_input)(int fd, void *context, GError **error);
	void *context;
} Providers;

/* Reads every dimension whole, filters each, and crosses them, the last one fastest. Repeats are kept,
 * except in a hierarchy. A dimension with no --min-elements needs 1, or `stdin_minimum` on standard input.
 * The caller has seen to it that each has one source and a name of its own. */
ElementList *dimension_load(const DimensionSpec *specs, size_t count, int64_t stdin_minimum,
			    const Providers *providers, GError **error);

/* Whether these are one plain list on standard input, which an ElementStream can read as it comes. */
bool dimension_can_stream(const DimensionSpec *specs, size_t count);

/* What --format says, or else the file's extension, or else lines. */
Format dimension_format(const DimensionSpec *spec);
