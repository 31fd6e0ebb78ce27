/* Names of runs, queues, dimensions, columns, parameters and stages, which all ignore letter case. */
#pragma once

#include <stdbool.h>

/* The form in which names are compared, and which the state keeps as a key. What is not UTF-8 stays as it
 * is, and so does NULL. The caller frees it. */
char *name_fold(const char *name);

/* Whether two names differ in letter case at most. */
bool name_equal(const char *a, const char *b);
