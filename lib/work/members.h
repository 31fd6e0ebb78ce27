/* The members of a JSON object, with every number as it was written. */
#pragma once

#include "base/error.h"

typedef struct {
	char *name;
	char *json; /* the value, without white space between its tokens */
	char *text; /* a string's content; for any other value, the same as json */
} Member;

/* An array of Member, in the order written. An error in the JSON gives its line and column. */
GPtrArray *members_parse(const char *json, GError **error);
