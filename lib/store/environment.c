/* The file holds the Standing, and then each variable with its NUL. */
#include "store/environment.h"

#include "base/fd.h"
#include "base/strlist.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Jobs come in rows from one script, and a second name for a file is far cheaper than a second file. */
static bool share_last(const Store *store, int64_t run, const GString *bytes, const char *path)
{
	g_autofree char *last = store_path(store, FILE_ENVIRONMENT, run - 1);
	if (link(last, path) < 0)
		return false;
	g_autoptr(GBytes) found = fd_read_file(path, bytes->len);
	g_autoptr(GBytes) wanted = g_bytes_new_static(bytes->str, bytes->len);
	return found && g_bytes_equal(found, wanted);
}

static bool write_own(const GString *bytes, const char *path)
{
	unlink(path);
	AUTO_FD int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
	return fd >= 0 && fd_write_at(fd, bytes->str, bytes->len, 0) && fsync(fd) == 0;
}

bool environment_keep(const Store *store, int64_t run, const Standing *standing, GError **error)
{
	g_autoptr(GString) bytes = g_string_new_len((const char *)standing, sizeof *standing);
	strlist_add_all(bytes, environ);

	g_autofree char *path = store_path(store, FILE_ENVIRONMENT, run);
	if ((share_last(store, run, bytes, path) || write_own(bytes, path)) && fd_sync_folder(store->folder))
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
