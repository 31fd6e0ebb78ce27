#include "display/pipeline.h"

#include <glib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
	MOST_COMMANDS = 16,
};

bool pipeline_is_joined(int fd)
{
	struct stat file;
	return fstat(fd, &file) == 0 && (S_ISFIFO(file.st_mode) || S_ISSOCK(file.st_mode));
}

/* Its name only: stat could hang on a file whose server does not answer. */
static char *target_of(const char *pid, int fd)
{
	g_autofree char *path = g_strdup_printf("/proc/%s/fd/%d", pid, fd);
	return g_file_read_link(path, NULL);
}

static bool ends_in_file(const char *target, int depth)
{
	if (!target || depth > MOST_COMMANDS)
		return false;
	if (!g_str_has_prefix(target, "pipe:"))
		return g_str_equal(target, "/dev/null") ||
		       (*target == '/' && !g_str_has_prefix(target, "/dev/"));

	bool has_reader = false;
	g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
	for (const char *pid; processes && (pid = g_dir_read_name(processes));) {
		g_autofree char *input = g_ascii_isdigit(*pid) ? target_of(pid, STDIN_FILENO) : NULL;
		if (g_strcmp0(input, target) != 0)
			continue;
		g_autofree char *output = target_of(pid, STDOUT_FILENO);
		if (!ends_in_file(output, depth + 1))
			return false;
		has_reader = true;
	}
	return has_reader;
}

bool pipeline_ends_in_file(void)
{
	g_autofree char *output = target_of("self", STDOUT_FILENO);
	return output && g_str_has_prefix(output, "pipe:") && ends_in_file(output, 0);
}
