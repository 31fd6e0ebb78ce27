#include "executor/cause.h"

#include <errno.h>
#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

char *cause_of_exit(int wait_status)
{
	if (WIFEXITED(wait_status))
		return g_strdup_printf("exited with status %d", WEXITSTATUS(wait_status));
	int signal = WTERMSIG(wait_status);
	return g_strdup_printf("was killed by signal %d (%s)", signal, g_strsignal(signal));
}

char *cause_of_survival(int survivor, const char *node)
{
	g_autofree char *who = survivor > 0 ? g_strdup_printf("process %d", survivor) : g_strdup("a process");
	return g_strdup_printf(
		"KILL does not end %s%s%s, which may be another user's, or waiting for a device", who,
		node ? " on node " : "", node ? node : "");
}

/* The program is there, so what exec missed is its interpreter. */
static char *cause_of_missing_interpreter(const char *program, const char *path, const char *node)
{
	char line[256] = "";
	FILE *script = fopen(path, "re");
	if (script && !fgets(line, sizeof line, script))
		*line = '\0';
	if (script)
		fclose(script);
	if (g_str_has_suffix(line, "\r\n"))
		return g_strdup_printf("cannot start %s: its #! line has a Windows line end", program);
	/* A node may lack what main has. */
	return g_strdup_printf("cannot start %s%s%s: %sits interpreter was not found%s%s", program,
			       node ? " on node " : "", node ? node : "", node ? "it or " : "",
			       *line == '#' ? ": " : "", *line == '#' ? g_strchomp(line) : "");
}

static bool lacks_execute_bit(const char *program)
{
	struct stat file;
	return strchr(program, '/') && stat(program, &file) == 0 && S_ISREG(file.st_mode) &&
	       !(file.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH));
}

static const char *advice_on_missing(const char *program)
{
	if (!strchr(program, '/') && g_file_test(program, G_FILE_TEST_IS_REGULAR))
		return " (for the one in this folder, put ./ before its name)";
	return strchr(program, ' ') ? " (a whole command line goes after --shell)" : "";
}

char *cause_of_failed_start(const char *program, const char *node, int cause)
{
	if (cause != ENOENT)
		return g_strdup_printf("cannot start %s: %s%s", program, g_strerror(cause),
				       lacks_execute_bit(program) ? " (make it executable with chmod +x)"
								  : "");
	const char *searched = g_getenv("PATH");
	/* Without PATH, GLib would look in the current folder too, which exec does not. */
	g_autofree char *path = searched || strchr(program, '/') ? g_find_program_in_path(program) : NULL;
	if (path)
		return cause_of_missing_interpreter(program, path, node);
	const char *advice = advice_on_missing(program);
	if (strchr(program, '/'))
		return g_strdup_printf("cannot start %s: not found%s", program, advice);

	char standard[256] = "";
	confstr(_CS_PATH, standard, sizeof standard);
	return g_strdup_printf("cannot start %s: not found in PATH=%s%s", program,
			       searched ? searched : standard, advice);
}

int code_of_failed_start(int cause)
{
	return cause == ENOENT ? 127 : 126;
}
