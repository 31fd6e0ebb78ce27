/* What main sends the host of --call for each task: this header, then the task's variables as NAME=VALUE,
 * then its elements, each ending in a NUL. The host answers `done CODE` on descriptor 3. */
#pragma once

#include <stdint.h>

typedef struct {
	uint64_t variables_size;
	uint64_t elements_size;
} CallHeader;
