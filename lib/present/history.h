/* Past runs, the latest first, on standard output. */
#pragma once

#include "present/sheet.h"
#include "store/views.h"

/* `store` is NULL if there is no state yet. The rest is as for view_history. */
bool present_history(Store *store, const char *name, int64_t limit, SheetFormat format, GError **error);
