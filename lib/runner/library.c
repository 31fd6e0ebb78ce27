#include "runner/library.h"

#include "base/fd.h"
#include "base/programs.h"
#include "base/strlist.h"
#include "executor/cause.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define HOST "partrun-call"

enum {
	COMPLAINT_SIZE = 4096,
};

bool library_host_command(const char *call, GString *words, GError **error)
{
	g_autofree char *host = programs_path(HOST, error);
	if (!host)
		return false;
	strlist_add(words, host);
	strlist_add(words, call);
	return true;
}

bool library_check(const char *call, GError **error)
{
	g_autofree char *host = programs_path(HOST, error);
	if (!host)
		return false;
	/* Not a pipe, which whatever the library starts as it loads could hold open. */
	AUTO_FD int said = memfd_create("complaint", MFD_CLOEXEC);
	char *words[] = { host, (char *)call, "--check", NULL };
	g_autoptr(GError) failure = NULL;
	GPid pid;
	if (!g_spawn_async_with_fds(NULL, words, NULL,
				    G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_LEAVE_DESCRIPTORS_OPEN |
					    G_SPAWN_DO_NOT_REAP_CHILD,
				    NULL, NULL, &pid, -1, -1, said, &failure))
		return error_set(error, ERROR_SYSTEM, "%s", failure->message);
	int status = 0;
	waitpid(pid, &status, 0);
	if (status == 0)
		return true;
	char complaint[COMPLAINT_SIZE] = "";
	g_autofree char *how = cause_of_exit(status);
	return pread(said, complaint, sizeof complaint - 1, 0) > 0
		       ? error_set(error, ERROR_INPUT, "--call: %s", g_strchomp(complaint))
		       : error_set(error, ERROR_INPUT, "--call: the process that loaded %s %s", call, how);
}
