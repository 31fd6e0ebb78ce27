#include "background/standing.h"

#include "base/fd.h"
#include "keeper/frame.h"
#include "keeper/notify.h"

#include <inttypes.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
	IOPRIO_OF_PROCESS = 1,
};

static void describe_groups(GString *traits)
{
	int count = getgroups(0, NULL);
	g_autofree gid_t *groups = g_new(gid_t, count + 1);
	groups[0] = getegid();
	for (int i = getgroups(count, groups + 1); i >= 0; i--)
		g_string_append_printf(traits, " %u", groups[i]);
}

int64_t standing_seat(void)
{
	g_autoptr(GString) traits = g_string_new(NULL);
	g_string_printf(traits, "%d %d %ld %d", getpriority(PRIO_PROCESS, 0), sched_getscheduler(0),
			syscall(SYS_ioprio_get, IOPRIO_OF_PROCESS, 0),
			prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0));
	struct rlimit limit;
	for (int resource = 0; resource < RLIM_NLIMITS && getrlimit(resource, &limit) == 0; resource++)
		g_string_append_printf(traits, " %ju", (uintmax_t)limit.rlim_max);
	describe_groups(traits);
	return lock_key_of_name(traits->str);
}

SeatKind standing_seat_kind(void)
{
	const char *keeper = g_getenv(NOTIFY_VARIABLE);
	AUTO_FD int reports = keeper ? notify_connect(keeper) : -1;
	return !keeper ? SEAT_OUTSIDE : reports < 0 ? SEAT_AFTER_TASK : SEAT_IN_TASK;
}

int64_t standing_seat_as(SeatKind kind, int64_t outside, char **environment)
{
	const char *keeper = kind == SEAT_IN_TASK ? g_environ_getenv(environment, NOTIFY_VARIABLE) : NULL;
	g_autofree char *name = g_strdup_printf("%d %" PRId64 " %s", kind, outside, keeper ? keeper : "");
	return lock_key_of_name(name);
}

Standing standing_get(uint64_t descriptors)
{
	Standing standing = { .seat = standing_seat(),
			      .mask = umask(0),
			      .nice = getpriority(PRIO_PROCESS, 0) };
	umask(standing.mask);
	sched_getaffinity(0, sizeof standing.cpus, &standing.cpus);
	for (int resource = 0; resource < RLIM_NLIMITS; resource++)
		getrlimit(resource, &standing.limits[resource]);
	standing.limits[RLIMIT_NOFILE].rlim_cur = descriptors;
	return standing;
}

static void adopt_limit(int resource, struct rlimit wanted)
{
	struct rlimit own;
	if (setrlimit(resource, &wanted) < 0 && getrlimit(resource, &own) == 0)
		setrlimit(resource, &(struct rlimit){ MIN(wanted.rlim_cur, own.rlim_max), own.rlim_max });
}

uint64_t standing_adopt(const Standing *standing)
{
	umask(standing->mask);
	setpriority(PRIO_PROCESS, 0, standing->nice);
	sched_setaffinity(0, sizeof standing->cpus, &standing->cpus);
	for (int resource = 0; resource < RLIM_NLIMITS; resource++)
		adopt_limit(resource, standing->limits[resource]);
	return fd_raise_limit();
}
