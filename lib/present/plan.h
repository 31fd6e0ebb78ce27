/* What a run would start, on standard output. The text can be pasted into a shell. */
#pragma once

#include "runner/plan.h"

bool present_plan(Plan *plan, bool json, GError **error);
