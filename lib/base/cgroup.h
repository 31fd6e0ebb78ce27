/* What control groups, v1 or v2, allow. Each reads the groups that the file `membership` lists, and their
 * parents, in the hierarchies under the folder `mount`, and gives the tightest limit or INT64_MAX. */
#pragma once

#include <stdint.h>

/* The quota in CPUs, rounded up. */
int64_t cgroup_cpus(const char *membership, const char *mount);

/* How many more processes and threads may start. */
int64_t cgroup_spare_processes(const char *membership, const char *mount);
