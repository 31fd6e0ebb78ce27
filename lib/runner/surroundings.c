#include "runner/surroundings.h"

#include "base/cgroup.h"
#include "http/requests.h"
#include "keeper/frame.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
	CLOSE_RANGE_ON_EXEC = 4,
	MAIN_DESCRIPTORS = 40,
	MAIN_THREADS = 5,
	/* Its keeper, its task, and two that the task starts, as a shell does for a pipeline. */
	PROCESSES_PER_THREAD = 4,
	/* No limit on processes that lets partrun start at all is worth reading files for. */
	FEW_THREADS = 4,
};

static void close_all_on_exec(void)
{
#ifdef SYS_close_range
	if (syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, CLOSE_RANGE_ON_EXEC) == 0)
		return;
#endif
	g_autoptr(GDir) open_ones = g_dir_open("/proc/self/fd", 0, NULL);
	for (const char *name; open_ones && (name = g_dir_read_name(open_ones));) {
		int fd = (int)strtol(name, NULL, 10);
		if (fd > STDERR_FILENO)
			fcntl(fd, F_SETFD, FD_CLOEXEC);
	}
}

uint64_t surroundings_prepare(void)
{
	/* Ignored, it would make the kernel reap the keepers unseen. */
	signal(SIGCHLD, SIG_DFL);
	close_all_on_exec();

	/* Each can be neither read nor written. A keeper's descriptors are copied onto these numbers. */
	int fd;
	do
		fd = open("/dev/null", O_PATH | O_CLOEXEC);
	while (fd >= 0 && fd < KEEPER_GIVEN_FD + TASK_FDS - 1);

	struct rlimit descriptors;
	getrlimit(RLIMIT_NOFILE, &descriptors);
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ descriptors.rlim_max, descriptors.rlim_max });
	return descriptors.rlim_cur;
}

static int64_t soft_limit(int resource)
{
	struct rlimit limit;
	return getrlimit(resource, &limit) == 0 ? (int64_t)MIN(limit.rlim_cur, INT32_MAX) : INT32_MAX;
}

int surroundings_capacity(const Options *options)
{
	int64_t spare = soft_limit(RLIMIT_NOFILE) - MAIN_DESCRIPTORS;
	if (options->url || options->process)
		return (int)requests_capacity(options->output_file ? spare / 2 : spare);
	int64_t descriptors_per_thread =
		1 + (options_have_workers(options) ? TASK_FDS : 0) + (options->output_file ? 1 : 0);
	int64_t capacity = spare / descriptors_per_thread;

	int64_t processes = INT64_MAX;
	if (options->children > FEW_THREADS)
		processes = cgroup_spare_processes("/proc/self/cgroup", "/sys/fs/cgroup");
	if (getuid() != 0)
		processes = MIN(processes, soft_limit(RLIMIT_NPROC));
	return (int)MAX(MIN(capacity, (processes - MAIN_THREADS) / PROCESSES_PER_THREAD), 1);
}
