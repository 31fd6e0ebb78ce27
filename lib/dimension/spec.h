/* What the user said of one dimension. Strings are borrowed, and NULL where the option was not given. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define UNNAMED_DIMENSION "element"

typedef enum {
	FORMAT_BY_EXTENSION,
	FORMAT_LINES,
	FORMAT_CSV,
	FORMAT_TSV,
	FORMAT_CMA,
	FORMAT_BEDROCK,
} Format;

typedef struct {
	const char *name; /* never NULL: UNNAMED_DIMENSION without -d */
	/* At most one source. With none, or a file of "-", it is standard input. */
	const char *elements;
	const char *file;
	const char *range;
	const char *command;
	bool tm1_leaves;
	const char *subset;
	const char *mdx;

	Format format;
	bool nul_separated;
	const char *encoding;
	const char *column;
	GPtrArray *where; /* of "ATTRIBUTE=VALUE"; never NULL */
	const char *parent;
	const char *under;
	int64_t min_elements; /* -1 where not given */
} DimensionSpec;

static inline bool spec_is_from_tm1(const DimensionSpec *spec)
{
	return spec->tm1_leaves || spec->subset || spec->mdx;
}

static inline bool spec_is_from_stdin(const DimensionSpec *spec)
{
	return spec->file ? g_str_equal(spec->file, "-")
			  : !spec->elements && !spec->range && !spec->command && !spec_is_from_tm1(spec);
}
