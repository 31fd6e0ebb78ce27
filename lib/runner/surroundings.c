#include "runner/surroundings.h"

#include "base/cgroup.h"
#include "base/fd.h"
#include "http/requests.h"
#include "keeper/frame.h"
#include "output/draft.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
	MAIN_DESCRIPTORS = 40,
	MAIN_THREADS = 5,
	/* Its keeper, its task, and two that the task starts, as a shell does for a pipeline. */
	PROCESSES_PER_THREAD = 4,
	/* Its keeper, and srun with its threads and its helper. */
	PROCESSES_PER_SRUN = 8,
	/* No limit on processes that lets partrun start at all is worth reading files for. */
	FEW_THREADS = 4,
};

uint64_t surroundings_prepare(void)
{
	/* Ignored, it would make the kernel reap the keepers unseen. */
	signal(SIGCHLD, SIG_DFL);
	fd_close_all_on_exec();

	/* Each can be neither read nor written. A keeper's descriptors are copied onto these numbers. */
	int fd;
	do
		fd = open("/dev/null", O_PATH | O_CLOEXEC);
	while (fd >= 0 && fd < KEEPER_GIVEN_FD + TASK_FDS - 1);

	return fd_raise_limit();
}

static int64_t soft_limit(int resource)
{
	struct rlimit limit;
	return getrlimit(resource, &limit) == 0 ? (int64_t)MIN(limit.rlim_cur, INT32_MAX) : INT32_MAX;
}

static int64_t descriptors_per_thread(const Options *options)
{
	bool is_remote = options->launcher == LAUNCHER_SLURM;
	return 1 + (is_remote || options_have_workers(options) ? TASK_FDS : 0) +
	       (options->output_file ? 1 : 0) + (options->verb == VERB_PIPE ? 2 + is_remote : 0);
}

int surroundings_capacity(const Options *options)
{
	int helpers = options->output_file ? DRAFT_HELPERS : 0;
	int64_t spare = soft_limit(RLIMIT_NOFILE) - MAIN_DESCRIPTORS - helpers;
	if (options->url || options->process)
		return (int)requests_capacity(options->output_file ? spare / 2 : spare);
	bool is_remote = options->launcher == LAUNCHER_SLURM;
	int64_t capacity = spare / descriptors_per_thread(options);

	int64_t processes = INT64_MAX;
	if (options->children > FEW_THREADS)
		processes = cgroup_spare_processes("/proc/self/cgroup", "/sys/fs/cgroup");
	if (getuid() != 0)
		processes = MIN(processes, soft_limit(RLIMIT_NPROC));
	return (int)MAX(MIN(capacity, (processes - MAIN_THREADS - helpers) /
					      (is_remote ? PROCESSES_PER_SRUN : PROCESSES_PER_THREAD)),
			1);
}

void surroundings_make_room(const Options *options, int threads)
{
	int64_t count = MAIN_DESCRIPTORS + threads * descriptors_per_thread(options);
	int highest = (int)MIN(count, soft_limit(RLIMIT_NOFILE) - 1);
	AUTO_FD int fd G_GNUC_UNUSED = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, highest);
}
