/* What a run's tasks logged, and a background run's own output, on standard output. */
#pragma once

#include "settings/options.h"
#include "store/store.h"

/* As the options of `logs` ask. In text the bytes pass as they are, unless they go to a terminal. */
bool present_logs(Store *store, int64_t run, const Options *options, GError **error);
