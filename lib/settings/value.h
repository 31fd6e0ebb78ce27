/* The one parser of values, for defaults, files and the command line alike. */
#pragma once

#include "settings/table.h"

typedef union {
	int64_t number; /* also a switch, a choice or a signal */
	const char *text;
	CodeSet codes;
	Keep keep;
} Value;

/* The value may borrow `text`. The error does not name the option. */
bool value_parse(const Option *option, const char *text, Value *value, GError **error);

/* Sets the option's field in `record`: the Options, or for GROUP_DIMENSION a DimensionSpec. */
void value_store(const Option *option, const Value *value, void *record);

/* Whether a switch, a number or a text asks for anything, unlike "no" and "off". */
bool value_is_on(const Option *option, const Value *value);

bool value_is_text(const Option *option);

/* The option's choices as "a, b or c". The caller frees it. */
char *value_choices(const Option *option);
