/* The names of TM1's objects, in which letter case and spaces do not count. */
#pragma once

#include "dimension/span.h"

bool tm1_name_equal(const char *first, const char *second);

/* Appends /COLLECTION('NAME') to a URL's path. */
void tm1_name_append_path(GString *path, const char *collection, const char *name);
