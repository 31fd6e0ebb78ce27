/* The file holds the umask in octal and then each variable, all ending in a NUL. */
#include "store/environment.h"

#include "base/fd.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool environment_keep(const Store *store, int64_t run, GError **error)
{
	mode_t mask = umask(S_IRWXG | S_IRWXO);
	g_autoptr(GString) bytes = g_string_new(NULL);
	g_string_printf(bytes, "%o%c", mask, '\0');
	for (char **variable = environ; *variable; variable++)
		g_string_append_len(bytes, *variable, (gssize)strlen(*variable) + 1);

	g_autofree char *path = store_path(store, FILE_ENVIRONMENT, run);
	AUTO_FD int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR);
	umask(mask);
	AUTO_FD int folder = fd < 0 ? -1 : open(store->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (folder >= 0 && fd_write_at(fd, bytes->str, bytes->len, 0) && fsync(fd) == 0 && fsync(folder) == 0)
		return true;
	error_set_errno(error, ERROR_SYSTEM, "cannot write %s", path);
	unlink(path);
	return false;
}

char **environment_read(const Store *store, int64_t run, mode_t *mask, GError **error)
{
	g_autofree char *path = store_path(store, FILE_ENVIRONMENT, run);
	g_autofree char *bytes = NULL;
	gsize size;
	g_autoptr(GError) failure = NULL;
	if (!g_file_get_contents(path, &bytes, &size, &failure)) {
		error_set(error, ERROR_SYSTEM, "its environment is lost: %s", failure->message);
		return NULL;
	}
	*mask = (mode_t)g_ascii_strtoull(bytes, NULL, 8);
	GPtrArray *variables = g_ptr_array_new();
	for (size_t at = strlen(bytes) + 1; at < size; at += strlen(bytes + at) + 1)
		g_ptr_array_add(variables, g_strdup(bytes + at));
	g_ptr_array_add(variables, NULL);
	return (char **)g_ptr_array_free(variables, false);
}
