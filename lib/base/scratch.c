#include "base/scratch.h"

#include "base/fd.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Only links of this name are followed: a task can reach the folder, and may leave its own there. */
#define ADOPTED "adopted-"

struct Scratch {
	char *folder;
	bool made;
};

Scratch *scratch_new(const char *folder)
{
	Scratch *scratch = g_new0(Scratch, 1);
	scratch->folder = g_strdup(folder);
	return scratch;
}

const char *scratch_folder(const Scratch *scratch)
{
	return scratch->folder;
}

char *scratch_path(Scratch *scratch, const char *name, GError **error)
{
	if (!scratch->made && mkdir(scratch->folder, S_IRWXU) < 0 && errno != EEXIST) {
		error_set_errno(error, ERROR_SYSTEM, "cannot make %s", scratch->folder);
		return NULL;
	}
	scratch->made = true;
	return g_build_filename(scratch->folder, name, NULL);
}

char *scratch_write(Scratch *scratch, const char *name, const void *bytes, size_t size, GError **error)
{
	g_autofree char *path = scratch_path(scratch, name, error);
	if (!path)
		return NULL;
	AUTO_FD int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
	if (fd < 0 || !fd_write_at(fd, bytes, size, 0)) {
		error_set_errno(error, ERROR_SYSTEM, "cannot write %s", path);
		return NULL;
	}
	return g_steal_pointer(&path);
}

char *scratch_adopt(Scratch *scratch, const char *name, const char *target, GError **error)
{
	g_autofree char *note = g_strconcat(ADOPTED, name, NULL);
	g_autofree char *path = scratch_path(scratch, note, error);
	if (path && symlink(target, path) < 0) {
		error_set_errno(error, ERROR_SYSTEM, "cannot write %s", path);
		return NULL;
	}
	return g_steal_pointer(&path);
}

void scratch_clear(const char *folder)
{
	g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
	if (!entries)
		return;
	for (const char *name; (name = g_dir_read_name(entries));) {
		g_autofree char *path = g_build_filename(folder, name, NULL);
		g_autofree char *target =
			g_str_has_prefix(name, ADOPTED) ? g_file_read_link(path, NULL) : NULL;
		if (target)
			unlink(target);
		unlink(path);
	}
	rmdir(folder);
}

void scratch_empty(Scratch *scratch)
{
	if (scratch->made)
		scratch_clear(scratch->folder);
	scratch->made = false;
}

void scratch_free(Scratch *scratch)
{
	if (!scratch)
		return;
	scratch_empty(scratch);
	g_free(scratch->folder);
	g_free(scratch);
}
