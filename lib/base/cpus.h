/* How many CPUs this process can really use. */
#pragma once

#include <stdint.h>

/* The fewer of what affinity and cgroup quotas allow; at least 1. It reads files, so ask only when needed. */
int64_t cpus_available(void);

/* The tightest quota, in CPUs rounded up, of the cgroups (v1 or v2) that the file `membership` lists and of
 * their parents, in the hierarchies under the folder `mount`. INT64_MAX if there is none. */
int64_t cpus_quota(const char *membership, const char *mount);
