#include "keeper/self.h"

#include "keeper/frame.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	OUTLAST_POLL_MS = 250,
};

/* Tasks start as under cron. A session of its own would do too, but would defeat nice under autogroups. */
static void leave_terminal(void)
{
	int terminal = open("/dev/tty", O_RDONLY | O_NOCTTY | O_CLOEXEC);
	if (terminal >= 0) {
		ioctl(terminal, TIOCNOTTY);
		close(terminal);
	}
}

bool self_prepare(uint64_t descriptor_limit)
{
	leave_terminal();
	struct rlimit descriptors;
	if (getrlimit(RLIMIT_NOFILE, &descriptors) < 0)
		return false;
	descriptors.rlim_cur =
		descriptor_limit < descriptors.rlim_max ? descriptor_limit : descriptors.rlim_max;
	return prctl(PR_SET_CHILD_SUBREAPER, 1) == 0 && fcntl(KEEPER_LOCK_FD, F_SETFD, FD_CLOEXEC) == 0 &&
	       setrlimit(RLIMIT_NOFILE, &descriptors) == 0;
}

void self_fill_signals(sigset_t *signals)
{
	sigemptyset(signals);
	sigaddset(signals, SIGCHLD);
	sigaddset(signals, SIGTERM);
	sigaddset(signals, SIGINT);
}

void self_park(void)
{
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	for (int fd = 0; fd <= KEEPER_LOCK_FD; fd++)
		close(fd);
	while (waitpid(-1, NULL, __WALL) > 0)
		continue;
	_exit(0);
}

void self_outlast(const char *processes, size_t size)
{
	self_fall_silent();
	TreeProcess process;
	for (size_t at = 0; at + sizeof process <= size; at += sizeof process) {
		memcpy(&process, processes + at, sizeof process);
		while (tree_is_alive(&process))
			poll(NULL, 0, OUTLAST_POLL_MS);
	}
	_exit(0);
}

void self_fall_silent(void)
{
	close(STDERR_FILENO);
}
