#include "base/cpus.h"

#include <glib.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

static char *read_control(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	char *text = NULL;
	g_file_get_contents(path, &text, NULL, NULL);
	return text;
}

/* No quota is written "max" in v2 and -1 in v1. */
static int64_t quota_in_cpus(const char *quota_text, const char *period_text)
{
	int64_t quota = quota_text ? g_ascii_strtoll(quota_text, NULL, 10) : 0;
	int64_t period = period_text ? g_ascii_strtoll(period_text, NULL, 10) : 0;
	return quota > 0 && period > 0 ? (quota - 1) / period + 1 : INT64_MAX;
}

static int64_t quota_v2(const char *folder)
{
	g_autofree char *both = read_control(folder, "cpu.max");
	return quota_in_cpus(both, both ? strchr(both, ' ') : NULL);
}

static int64_t quota_v1(const char *folder)
{
	g_autofree char *quota = read_control(folder, "cpu.cfs_quota_us");
	g_autofree char *period = quota ? read_control(folder, "cpu.cfs_period_us") : NULL;
	return quota_in_cpus(quota, period);
}

/* A container may see its own cgroup as the root, under a path that does not exist: the walk gets there too.
 */
static int64_t tightest_upwards(const char *mount, const char *hierarchy, char *cgroup)
{
	int64_t tightest = INT64_MAX;
	if (g_str_equal(cgroup, "/"))
		*cgroup = '\0';
	for (;;) {
		g_autofree char *folder = g_build_filename(mount, hierarchy, cgroup, NULL);
		int64_t quota = *hierarchy ? quota_v1(folder) : quota_v2(folder);
		tightest = MIN(tightest, quota);
		char *slash = strrchr(cgroup, '/');
		if (!slash)
			return tightest;
		*slash = '\0';
	}
}

/* A line is ID:CONTROLLERS:PATH, with no controllers for v2. */
static int64_t quota_of_line(const char *line, const char *mount)
{
	g_auto(GStrv) fields = g_strsplit(line, ":", 3);
	if (g_strv_length(fields) != 3)
		return INT64_MAX;
	g_auto(GStrv) controllers = g_strsplit(fields[1], ",", -1);
	if (*fields[1] && !g_strv_contains((const char *const *)controllers, "cpu"))
		return INT64_MAX;
	return tightest_upwards(mount, *fields[1] ? "cpu" : "", fields[2]);
}

int64_t cpus_quota(const char *membership, const char *mount)
{
	g_autofree char *text = NULL;
	if (!g_file_get_contents(membership, &text, NULL, NULL))
		return INT64_MAX;
	int64_t tightest = INT64_MAX;
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
	for (char **line = lines; *line; line++) {
		int64_t quota = quota_of_line(*line, mount);
		tightest = MIN(tightest, quota);
	}
	return tightest;
}

int64_t cpus_available(void)
{
	cpu_set_t sets[8]; /* one holds 1,024 CPUs, and kernels are built for up to 8,192 */
	int64_t allowed = sched_getaffinity(0, sizeof sets, sets) == 0 ? CPU_COUNT_S(sizeof sets, sets)
								       : sysconf(_SC_NPROCESSORS_ONLN);
	if (allowed <= 1)
		return 1;
	int64_t quota = cpus_quota("/proc/self/cgroup", "/sys/fs/cgroup");
	return MIN(allowed, quota);
}
