/* How many CPUs this process can really use. */
#pragma once

#include <stdint.h>

/* The fewer of what affinity and cgroup quotas allow; at least 1. It reads files, so ask only when needed. */
int64_t cpus_available(void);
