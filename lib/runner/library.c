#include "runner/library.h"

#include "base/programs.h"
#include "executor/cause.h"

#include <string.h>

#define HOST "partrun-call"

bool library_host_command(const char *call, GString *words, GError **error)
{
	g_autofree char *host = programs_path(HOST, error);
	if (!host)
		return false;
	g_string_append_len(words, host, (gssize)strlen(host) + 1);
	g_string_append_len(words, call, (gssize)strlen(call) + 1);
	return true;
}

bool library_check(const char *call, GError **error)
{
	g_autofree char *host = programs_path(HOST, error);
	if (!host)
		return false;
	char *words[] = { host, (char *)call, "--check", NULL };
	g_autofree char *complaint = NULL;
	g_autoptr(GError) failure = NULL;
	int status;
	if (!g_spawn_sync(NULL, words, NULL, G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_LEAVE_DESCRIPTORS_OPEN,
			  NULL, NULL, NULL, &complaint, &status, &failure))
		return error_set(error, ERROR_SYSTEM, "%s", failure->message);
	if (status == 0)
		return true;
	g_autofree char *how = cause_of_exit(status);
	return *complaint ? error_set(error, ERROR_INPUT, "--call: %s", g_strchomp(complaint))
			  : error_set(error, ERROR_INPUT, "--call: the process that loaded %s %s", call, how);
}
