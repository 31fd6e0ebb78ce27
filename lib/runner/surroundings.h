/* What main inherits from its caller, and what the machine allows it. */
#pragma once

#include "settings/options.h"

/* Keeps the caller's descriptors from the tasks, puts the lowest numbers out of use, and raises the limit on
 * them. A standard one that was closed still fails. Returns the caller's limit. Call it before opening any.
 */
uint64_t surroundings_prepare(void);

/* How many of the run's threads the limits on descriptors and processes leave room for. At least 1. */
int surroundings_capacity(const Options *options);
/* Grows the table of descriptors in one step. Once main has threads, each step stalls it for 5 to 20 ms. */
void surroundings_make_room(const Options *options, int threads);
