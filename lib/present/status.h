/* A run's status rows, on standard output. */
#pragma once

#include "present/sheet.h"
#include "store/runs.h"
#include "store/views.h"

/* `states` is as for view_status. */
bool present_status(Store *store, const Run *run, TaskFilter filter, unsigned states, SheetFormat format,
		    GError **error);
