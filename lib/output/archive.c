#include "output/archive.h"

#include "base/fd.h"

#include <fcntl.h>
#include <sys/stat.h>

typedef struct {
	int64_t run;
	char *path;
	int fd;
	int64_t size;
} Volume;

struct Archive {
	const Store *store;
	Volume *own;
	GHashTable *volumes; /* by run */
};

static void volume_free(void *context)
{
	Volume *volume = context;
	fd_close(&volume->fd);
	g_free(volume->path);
	g_free(volume);
}

static Volume *volume_open(Archive *archive, int64_t run, int flags, GError **error)
{
	Volume *volume = g_new(Volume, 1);
	*volume = (Volume){ .run = run, .path = store_path(archive->store, FILE_SAVED, run) };
	volume->fd = open(volume->path, flags | O_CLOEXEC, S_IRUSR | S_IWUSR);
	struct stat status;
	if (volume->fd < 0 || fstat(volume->fd, &status) < 0 ||
	    (flags & O_CREAT && !fd_sync_folder(archive->store->folder))) {
		error_set_errno(error, ERROR_SYSTEM, "cannot open the saved output in %s", volume->path);
		volume_free(volume);
		return NULL;
	}
	volume->size = status.st_size;
	g_hash_table_insert(archive->volumes, &volume->run, volume);
	return volume;
}

Archive *archive_open(const Store *store, int64_t run, GError **error)
{
	Archive *archive = g_new(Archive, 1);
	archive->store = store;
	archive->volumes = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, volume_free);
	archive->own = volume_open(archive, run, O_RDWR | O_CREAT, error);
	if (!archive->own)
		g_clear_pointer(&archive, archive_close);
	return archive;
}

void archive_close(Archive *archive)
{
	if (!archive)
		return;
	g_hash_table_unref(archive->volumes);
	g_free(archive);
}

int archive_fd(const Archive *archive)
{
	return archive->own->fd;
}

int64_t archive_size(const Archive *archive)
{
	return archive->own->size;
}

bool archive_append(void *archive, const char *bytes, size_t size, GError **error)
{
	Volume *own = ((Archive *)archive)->own;
	if (!fd_write_at(own->fd, bytes, size, own->size))
		return error_set_errno(error, ERROR_SYSTEM, "cannot save a task's output in %s", own->path);
	own->size += (int64_t)size;
	return true;
}

Spool *archive_find(Archive *archive, const Receipt *receipt, GError **error)
{
	const Volume *volume = g_hash_table_lookup(archive->volumes, &receipt->run);
	if (!volume)
		volume = volume_open(archive, receipt->run, O_RDONLY, error);
	return volume ? spool_of_file(volume->fd, volume->path, receipt->offset, receipt->size) : NULL;
}
