/* Durations as users write them: 250ms, 30s, 10m, 1h30m, 2d. A bare number is seconds. */
#pragma once

#include "base/error.h"

#include <stdint.h>

bool duration_parse(const char *text, int64_t *ms, GError **error);

/* An exact form, largest unit first, that duration_parse reads back. The caller frees it. */
char *duration_format(int64_t ms);
