/* What a flow would start, on standard output. */
#pragma once

#include "runner/plan.h"

bool present_graph(Plan *plan, bool json, GError **error);
