/* A run as one HTML page, which has no script, loads nothing, and is under 2 MB whatever the run. */
#pragma once

#include "store/store.h"

/* The caller frees it. */
char *report_write(Store *store, int64_t run, GError **error);
