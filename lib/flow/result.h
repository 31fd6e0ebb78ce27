/* The one-row summary that callers of RushTI read. */
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef struct {
	int64_t pid;
	int64_t tasks;
	int64_t failures;
	int64_t started_us; /* since 1970 */
	int64_t ended_us;
	bool succeeded;
} Result;

/* Writes the header and the row, with local times. Makes the file's folders too. A failure is an
 * ERROR_SYSTEM. */
bool result_write(const Result *result, const char *path, GError **error);
