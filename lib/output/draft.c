#include "output/draft.h"

#include "base/fd.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

struct Draft {
	char *path;
	char *folder; /* absolute */
	char *hidden;
	char *note;
	struct stat before; /* of the file that it replaces; zeroed if there is none */
	int fd;
	int64_t size;
	bool is_synced;
	int sync_errno;
};

static bool fail(const Draft *draft, GError **error)
{
	return error_set_errno(error, ERROR_SYSTEM, "cannot write %s", draft->path);
}

static bool create(Draft *draft, Scratch *scratch, GError **error)
{
	/* A rename would replace a device, such as /dev/null, for everyone. */
	struct stat *there = &draft->before;
	bool replaces = stat(draft->path, there) == 0;
	if (replaces && !S_ISREG(there->st_mode))
		return error_set(error, ERROR_SYSTEM, "cannot write %s: it is not a regular file",
				 draft->path);

	uint64_t token = 0;
	if (getrandom(&token, sizeof token, 0) < 0 || g_mkdir_with_parents(draft->folder, ACCESSPERMS) < 0)
		return fail(draft, error);
	g_autofree char *name = g_strdup_printf(".partrun-%016" PRIx64, token);
	draft->hidden = g_build_filename(draft->folder, name, NULL);
	draft->note = scratch_adopt(scratch, name, draft->hidden, error);
	if (!draft->note)
		return false;
	draft->fd = open(draft->hidden, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC,
			 replaces ? S_IRUSR | S_IWUSR : DEFFILEMODE);
	if (draft->fd < 0)
		return fail(draft, error);
	/* As after `>`, who may read the file stays as it was. Another group gets none of the old one's
	 * rights. */
	if (replaces) {
		bool has_group = fchown(draft->fd, there->st_uid, there->st_gid) == 0 ||
				 fchown(draft->fd, (uid_t)-1, there->st_gid) == 0;
		fchmod(draft->fd,
		       (there->st_mode & (has_group ? ACCESSPERMS : S_IRWXU | S_IRWXO)) | S_IRUSR | S_IWUSR);
	}
	return true;
}

Draft *draft_new(const char *path, Scratch *scratch, GError **error)
{
	/* A link stays, and leads to the new file. */
	g_autofree char *target = g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? realpath(path, NULL) : NULL;
	if (target)
		path = target;
	g_autofree char *here = g_path_is_absolute(path) ? g_strdup("/") : g_get_current_dir();
	g_autofree char *folder = g_path_get_dirname(path);
	Draft *draft = g_new(Draft, 1);
	*draft = (Draft){ .path = g_strdup(path), .folder = g_build_filename(here, folder, NULL), .fd = -1 };
	if (!create(draft, scratch, error))
		g_clear_pointer(&draft, draft_free);
	return draft;
}

void draft_free(Draft *draft)
{
	if (!draft)
		return;
	fd_close(&draft->fd);
	if (draft->hidden)
		unlink(draft->hidden);
	if (draft->note)
		unlink(draft->note);
	g_free(draft->path);
	g_free(draft->folder);
	g_free(draft->hidden);
	g_free(draft->note);
	g_free(draft);
}

static bool wake(Draft *draft, GError **error)
{
	if (draft->fd < 0)
		draft->fd = open(draft->hidden, O_RDWR | O_CLOEXEC);
	return draft->fd >= 0 || fail(draft, error);
}

bool draft_append(void *context, const char *bytes, size_t size, GError **error)
{
	Draft *draft = context;
	if (!wake(draft, error))
		return false;
	if (!fd_write_at(draft->fd, bytes, size, draft->size))
		return fail(draft, error);
	draft->size += (int64_t)size;
	draft->is_synced = false;
	return true;
}

bool draft_is_overtaken(const Draft *draft)
{
	const struct stat *before = &draft->before;
	struct stat now;
	return stat(draft->path, &now) == 0 &&
	       (now.st_ino != before->st_ino || now.st_size != before->st_size ||
		now.st_mtim.tv_sec != before->st_mtim.tv_sec ||
		now.st_mtim.tv_nsec != before->st_mtim.tv_nsec);
}

Spool *draft_contents(Draft *draft, GError **error)
{
	return wake(draft, error) ? spool_of_file(draft->fd, draft->path, 0, draft->size) : NULL;
}

bool draft_rest(Draft *draft, GError **error)
{
	int fd = draft->fd;
	draft->fd = -1;
	return fd < 0 || close(fd) == 0 || fail(draft, error);
}

/* The kernel tells of a failed write only once, so the answer is kept. */
static bool sync_once(Draft *draft)
{
	if (!draft->is_synced && !draft->sync_errno) {
		draft->is_synced = fsync(draft->fd) == 0;
		draft->sync_errno = draft->is_synced ? 0 : errno;
	}
	errno = draft->sync_errno;
	return draft->is_synced;
}

typedef struct {
	const GPtrArray *drafts;
	atomic_uint next;
} Round;

static void *sync_some(void *context)
{
	Round *round = context;
	for (guint i; (i = round->next++) < round->drafts->len;) {
		Draft *draft = round->drafts->pdata[i];
		if (wake(draft, NULL) && sync_once(draft) && !draft_rest(draft, NULL)) {
			draft->is_synced = false;
			draft->sync_errno = errno;
		}
		fd_close(&draft->fd);
	}
	return NULL;
}

void drafts_sync(const GPtrArray *drafts)
{
	Round round = { .drafts = drafts };
	pthread_t helpers[DRAFT_HELPERS];
	guint count = 0;
	while (count < DRAFT_HELPERS && count + 1 < drafts->len &&
	       pthread_create(&helpers[count], NULL, sync_some, &round) == 0)
		count++;
	sync_some(&round);
	while (count > 0)
		pthread_join(helpers[--count], NULL);
}

bool draft_publish(Draft *draft, GError **error)
{
	if (!draft->is_synced && !wake(draft, error))
		return false;
	if (!sync_once(draft) || rename(draft->hidden, draft->path) < 0)
		return fail(draft, error);
	g_clear_pointer(&draft->hidden, g_free);
	return draft_rest(draft, error);
}

bool drafts_sync_names(const GPtrArray *drafts, GError **error)
{
	g_autoptr(GHashTable) synced = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < drafts->len; i++) {
		const Draft *draft = drafts->pdata[i];
		if (!draft->hidden && g_hash_table_add(synced, draft->folder) &&
		    !fd_sync_folder(draft->folder))
			return fail(draft, error);
	}
	return true;
}
