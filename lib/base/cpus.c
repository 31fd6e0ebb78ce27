#include "base/cpus.h"

#include "base/cgroup.h"

#include <glib.h>
#include <sched.h>
#include <unistd.h>

int64_t cpus_available(void)
{
	cpu_set_t sets[8]; /* one holds 1,024 CPUs, and kernels are built for up to 8,192 */
	int64_t allowed = sched_getaffinity(0, sizeof sets, sets) == 0 ? CPU_COUNT_S(sizeof sets, sets)
								       : sysconf(_SC_NPROCESSORS_ONLN);
	if (allowed <= 1)
		return 1;
	int64_t quota = cgroup_cpus("/proc/self/cgroup", "/sys/fs/cgroup");
	return MIN(allowed, quota);
}
