#include "store/store.h"

#include "base/fd.h"
#include "base/scratch.h"
#include "store/ending.h"
#include "store/network.h"
#include "store/schema.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#define DATABASE "state.db"

static Store *store_new(const char *folder)
{
	Store *store = g_new0(Store, 1);
	store->folder = g_strdup(folder);
	store->locks.main_fd = store->locks.keeper_fd = -1;
	return store;
}

static bool prepare_folder(const char *folder, const char *database, GError **error)
{
	if (g_mkdir_with_parents(folder, S_IRWXU) < 0)
		return error_set_errno(error, ERROR_SYSTEM, "cannot make the state folder %s", folder);
	g_autofree char *network = network_file_system(folder);
	if (network)
		return error_set(
			error, ERROR_SYSTEM,
			"the state folder %s is on a network file system (%s), where SQLite is not safe: "
			"name a local one with --state or PARTRUN_STATE",
			folder, network);
	/* SQLite would make it readable by all, and its side files like it. */
	AUTO_FD int fd = open(database, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
	return fd >= 0 || error_set_errno(error, ERROR_SYSTEM, "cannot write to the state in %s", database);
}

static bool connect_to(Store *store, const char *database, GError **error)
{
	g_autofree char *locks = g_build_filename(store->folder, DATABASE "-locks", NULL);
	if (!db_open(&store->db, database, error) || !schema_prepare(&store->db, error) ||
	    !locks_open(&store->locks, locks, error))
		return false;
	store->db.turns_fd = store->locks.main_fd;
	return true;
}

Store *store_open(const char *folder, GError **error)
{
	g_autoptr(Store) store = store_new(folder);
	g_autofree char *database = g_build_filename(folder, DATABASE, NULL);
	if (!prepare_folder(folder, database, error) || !connect_to(store, database, error) ||
	    !ending_recover(store, error))
		return NULL;
	return g_steal_pointer(&store);
}

bool store_exists(const char *folder)
{
	g_autofree char *database = g_build_filename(folder, DATABASE, NULL);
	return access(database, F_OK) == 0 || errno != ENOENT;
}

Store *store_open_existing(const char *folder, GError **error)
{
	if (store_exists(folder))
		return store_open(folder, error);
	error_set(error, ERROR_INPUT, "there is no run in %s", folder);
	return NULL;
}

Store *store_open_throwaway(GError **error)
{
	g_autofree char *folder = g_build_filename(g_get_tmp_dir(), "partrun-XXXXXX", NULL);
	if (!g_mkdtemp(folder)) {
		error_set_errno(error, ERROR_SYSTEM, "cannot make a folder in %s", g_get_tmp_dir());
		return NULL;
	}
	g_autoptr(Store) store = store_new(folder);
	store->throwaway = true;
	return connect_to(store, ":memory:", error) ? g_steal_pointer(&store) : NULL;
}

void store_close(Store *store)
{
	if (!store)
		return;
	db_close(&store->db);
	locks_close(&store->locks);
	if (store->throwaway)
		scratch_clear(store->folder);
	g_free(store->folder);
	g_free(store);
}

bool store_wrote_all_done(const Store *store, int64_t run, int64_t task_count)
{
	return store->written.run == run &&
	       store->written.completions + store->written.done_earlier == task_count;
}

void store_lose_patience(Store *store)
{
	store->db.impatient = true;
}

void store_set_deadline(Store *store, int64_t at)
{
	store->db.deadline_at = at;
}

char *store_path(const Store *store, RunFile file, int64_t run)
{
	static const char *const kinds[] = {
		[FILE_SCRATCH] = "scratch",
		[FILE_SAVED] = "output",
		[FILE_STDOUT] = "stdout",
		[FILE_ENVIRONMENT] = "environment",
	};
	return g_strdup_printf("%s/" DATABASE "-%s-%" PRId64, store->folder, kinds[file], run);
}

void store_remove(const Store *store, RunFile file, int64_t run)
{
	g_autofree char *path = store_path(store, file, run);
	unlink(path);
}
