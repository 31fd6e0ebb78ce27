#include "background/detach.h"

#include "base/fd.h"
#include "base/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	/* Past the numbers that a run sets aside, and a standard one that is closed. */
	FIRST_SPARE_FD = 10,
};

struct Detachment {
	int parent;
	GArray *inherited; /* descriptors, as int */
};

static void hear_child(int fd, pid_t child, int64_t *id, int *status)
{
	ssize_t size;
	do
		size = read(fd, id, sizeof *id);
	while (size < 0 && errno == EINTR);
	if (size == sizeof *id)
		return;
	*id = 0;
	waitpid(child, status, 0);
	*status = code_of_exit(*status);
}

Detachment *detach_fork(int64_t *id, int *status, GError **error)
{
	g_autoptr(GArray) inherited = fd_list();
	signal(SIGCHLD, SIG_DFL);
	int ends[2] = { -1, -1 };
	pid_t child = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0 ? -1 : fork();
	if (child == 0) {
		/* A caller who gives up is not to be left with a run whose id nobody has. */
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		Detachment *detachment = g_new(Detachment, 1);
		detachment->parent = fcntl(ends[1], F_DUPFD_CLOEXEC, FIRST_SPARE_FD);
		detachment->inherited = g_steal_pointer(&inherited);
		close(ends[0]);
		close(ends[1]);
		return detachment;
	}
	fd_close(&ends[1]);
	if (child < 0)
		error_set_errno(error, ERROR_SYSTEM, "cannot go into the background");
	else
		hear_child(ends[0], child, id, status);
	fd_close(&ends[0]);
	return NULL;
}

void detach_release(Detachment *detachment, int64_t id)
{
	prctl(PR_SET_PDEATHSIG, 0);
	setsid();
	/* The numbers stay in use. */
	AUTO_FD int null = open("/dev/null", O_RDWR | O_CLOEXEC);
	for (int fd = 0; fd <= STDERR_FILENO; fd++)
		dup2(null, fd);
	for (guint i = 0; i < detachment->inherited->len; i++)
		dup3(null, g_array_index(detachment->inherited, int, i), O_CLOEXEC);
	send(detachment->parent, &id, sizeof id, MSG_NOSIGNAL);
	detach_free(detachment);
}

void detach_free(Detachment *detachment)
{
	if (!detachment)
		return;
	fd_close(&detachment->parent);
	g_array_unref(detachment->inherited);
	g_free(detachment);
}

bool detach_output_open(const Store *store, int64_t id, GError **error)
{
	g_autofree char *path = store_path(store, FILE_STDOUT, id);
	AUTO_FD int fd =
		open(path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR);
	return (fd >= 0 && dup2(fd, STDOUT_FILENO) >= 0) ||
	       error_set_errno(error, ERROR_SYSTEM, "cannot write %s", path);
}

bool detach_output_close(const Store *store, int64_t id, GError **error)
{
	struct stat output;
	if (fstat(STDOUT_FILENO, &output) == 0 && S_ISREG(output.st_mode) && output.st_size == 0) {
		store_remove(store, FILE_STDOUT, id);
		return true;
	}
	return (fdatasync(STDOUT_FILENO) == 0 && fd_sync_folder(store->folder)) ||
	       error_set_errno(error, ERROR_SYSTEM, "cannot save the output in %s", store->folder);
}
