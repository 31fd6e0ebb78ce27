#include "keeper/spawn.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char **take_strings(char **list, char **strings, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		*list++ = *strings;
		*strings += strlen(*strings) + 1;
	}
	return list;
}

/* posix_spawn would map a stack and reset 64 signals for every task. The keeper has no handlers, so it
 * needs neither. */
static pid_t vfork_exec(char **arguments, char **environment, const int fds[TASK_FDS])
{
	static const sigset_t none;
	volatile int cause = 0;
	// NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
	pid_t pid = vfork();
	if (pid == 0) {
		setpgid(0, 0);
		for (int fd = 0; fd < TASK_FDS; fd++)
			dup2(fds[fd], fd);
		sigprocmask(SIG_SETMASK, &none, NULL);
		execvpe(arguments[0], arguments, environment);
		cause = errno;
		_exit(127);
	}
	// NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
	if (pid < 0 || cause == 0)
		return pid;
	waitpid(pid, NULL, 0);
	errno = cause;
	return -1;
}

pid_t spawn_task(const FrameStart *start, char *strings, char *extra, const int fds[TASK_FDS])
{
	size_t inherited = 0;
	while (environ[inherited])
		inherited++;
	char **arguments = calloc(start->arguments + start->variables + inherited + 3, sizeof *arguments);
	if (!arguments)
		return -1;
	char **environment = take_strings(arguments, &strings, start->arguments) + 1;
	memcpy(environment, environ, inherited * sizeof *environment);
	*take_strings(environment + inherited, &strings, start->variables) = extra;

	pid_t pid = vfork_exec(arguments, environment, fds);
	int cause = errno;
	free(arguments);
	errno = cause;
	return pid;
}
