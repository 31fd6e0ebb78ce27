#include "base/cgroup.h"

#include <glib.h>
#include <string.h>

typedef struct {
	const char *name;
	int64_t (*read_v1)(const char *folder);
	int64_t (*read_v2)(const char *folder);
} Controller;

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

static int64_t spare_processes(const char *folder)
{
	g_autofree char *most = read_control(folder, "pids.max");
	g_autofree char *now = most && g_ascii_isdigit(*most) ? read_control(folder, "pids.current") : NULL;
	return now ? g_ascii_strtoll(most, NULL, 10) - g_ascii_strtoll(now, NULL, 10) : INT64_MAX;
}

/* A container may see its own cgroup as the root, under a path that does not exist: the walk gets there too.
 */
static int64_t tightest_upwards(const char *hierarchy, char *cgroup, int64_t (*read)(const char *folder))
{
	int64_t tightest = INT64_MAX;
	if (g_str_equal(cgroup, "/"))
		*cgroup = '\0';
	for (;;) {
		g_autofree char *folder = g_build_filename(hierarchy, cgroup, NULL);
		int64_t limit = read(folder);
		tightest = MIN(tightest, limit);
		char *slash = strrchr(cgroup, '/');
		if (!slash)
			return tightest;
		*slash = '\0';
	}
}

/* A line is ID:CONTROLLERS:PATH, with no controllers for v2. */
static int64_t limit_of_line(const char *line, const char *mount, const Controller *controller)
{
	g_auto(GStrv) fields = g_strsplit(line, ":", 3);
	if (g_strv_length(fields) != 3)
		return INT64_MAX;
	if (!*fields[1])
		return tightest_upwards(mount, fields[2], controller->read_v2);
	g_auto(GStrv) controllers = g_strsplit(fields[1], ",", -1);
	if (!g_strv_contains((const char *const *)controllers, controller->name))
		return INT64_MAX;
	g_autofree char *hierarchy = g_build_filename(mount, controller->name, NULL);
	return tightest_upwards(hierarchy, fields[2], controller->read_v1);
}

static int64_t tightest_limit(const char *membership, const char *mount, const Controller *controller)
{
	g_autofree char *text = NULL;
	if (!g_file_get_contents(membership, &text, NULL, NULL))
		return INT64_MAX;
	int64_t tightest = INT64_MAX;
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
	for (char **line = lines; *line; line++) {
		int64_t limit = limit_of_line(*line, mount, controller);
		tightest = MIN(tightest, limit);
	}
	return tightest;
}

int64_t cgroup_cpus(const char *membership, const char *mount)
{
	return tightest_limit(membership, mount, &(Controller){ "cpu", quota_v1, quota_v2 });
}

int64_t cgroup_spare_processes(const char *membership, const char *mount)
{
	return tightest_limit(membership, mount, &(Controller){ "pids", spare_processes, spare_processes });
}
