/* `run`: a task for each thread whose share is not empty. */
#pragma once

#include "settings/options.h"
#include "source/ledger.h"

/* `list` has no repeats, and is NULL under `--allocate self`. `ledger` may be NULL. Appends each task's
 * weight, a double, to `weights`. */
bool shares_add(Manifest *manifest, const Options *options, const ElementList *list, Ledger *ledger,
		GArray *weights, GError **error);
