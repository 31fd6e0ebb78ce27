/* A run's status rows, on standard output. */
#pragma once

#include "store/runs.h"
#include "store/views.h"

bool present_status(Store *store, const Run *run, TaskFilter filter, bool json, GError **error);
