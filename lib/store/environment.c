/* The file holds the Standing, and then each variable with its NUL. */
#include "store/environment.h"

#include "base/fd.h"
#include "base/strlist.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool environment_keep(const Store *store, int64_t run, const Standing *standing, GError **error)
{
	g_autoptr(GString) bytes = g_string_new_len((const char *)standing, sizeof *standing);
	strlist_add_all(bytes, environ);

	g_autofree char *path = store_path(store, FILE_ENVIRONMENT, run);
	AUTO_FD int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR);
	if (fd >= 0 && fd_write_at(fd, bytes->str, bytes->len, 0) && fsync(fd) == 0 &&
	    fd_sync_folder(store->folder))
		return true;
	error_set_errno(error, ERROR_SYSTEM, "cannot write %s", path);
	unlink(path);
	return false;
}

char **environment_read(const Store *store, int64_t run, Standing *standing, GError **error)
{
	g_autofree char *path = store_path(store, FILE_ENVIRONMENT, run);
	g_autofree char *bytes = NULL;
	gsize size;
	g_autoptr(GError) failure = NULL;
	if (!g_file_get_contents(path, &bytes, &size, &failure) || size < sizeof *standing) {
		error_set(error, ERROR_SYSTEM, "its environment is lost: %s",
			  failure ? failure->message : "the file is cut short");
		return NULL;
	}
	memcpy(standing, bytes, sizeof *standing);
	return strlist_split(bytes + sizeof *standing, size - sizeof *standing);
}
