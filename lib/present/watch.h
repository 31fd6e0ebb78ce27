/* A run's progress on standard output, until it is over, and then its response. A terminal gets the live
 * display, and anything else a line whenever the counts have changed. */
#pragma once

#include "store/runs.h"

/* A signal that ends the process does so once the terminal is clean. */
bool present_watch(Store *store, const Run *run, GError **error);
