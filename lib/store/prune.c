#include "store/prune.h"

#include "base/name.h"

#include <inttypes.h>

enum {
	/* Of one transaction, so that runs under way are never kept waiting for long. */
	SLICE_US = 10000,
};

typedef struct {
	Store *store;
	Pruning *pruning;
	bool whole_keys;     /* a run takes the others of its --once key with it */
	GArray *uncommitted; /* ids */
	GHashTable *gone;    /* ids, which a dry run still finds */
} Sweep;

static Sweep sweep_new(Store *store, Pruning *pruning)
{
	return (Sweep){ .store = store,
			.pruning = pruning,
			.uncommitted = g_array_new(false, false, sizeof(int64_t)),
			.gone = g_hash_table_new(NULL, NULL) };
}

static void sweep_clear(Sweep *sweep)
{
	g_array_unref(sweep->uncommitted);
	g_hash_table_unref(sweep->gone);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sweep, sweep_clear)

GPtrArray *prune_names(Store *store, GError **error)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(Rows) rows = db_query(&store->db, "SELECT name FROM runs GROUP BY name_key");
	while (db_next(&store->db, rows))
		g_ptr_array_add(names, g_strdup(db_text_at(rows, 0)));
	return db_check(&store->db, error) ? g_steal_pointer(&names) : NULL;
}

static GArray *collect(Db *db, Rows *rows)
{
	GArray *ids = g_array_new(false, false, sizeof(int64_t));
	while (db_next(db, rows)) {
		int64_t id = db_int_at(rows, 0);
		g_array_append_val(ids, id);
	}
	sqlite3_reset(rows);
	return ids;
}

static void delete_run(Store *store, int64_t id)
{
	static const char *const statements[] = {
		"DELETE FROM tasks WHERE run_id = ?",   "DELETE FROM pages WHERE run_id = ?",
		"DELETE FROM logs WHERE run_id = ?",    "DELETE FROM counters WHERE run_id = ?",
		"DELETE FROM message WHERE run_id = ?", "DELETE FROM attempts WHERE run_id = ?",
		"DELETE FROM jobs WHERE run_id = ?",    "DELETE FROM needs WHERE run_id = ?",
		"DELETE FROM runs WHERE id = ?",
	};
	for (size_t i = 0; i < G_N_ELEMENTS(statements); i++)
		db_run(&store->db, statements[i], db_int(id));
}

/* A run that holds the name may have read the key's ledger already, and have no row yet. */
static bool is_in_use(Store *store, const Run *run, bool with_key, const GArray *ids)
{
	g_autofree char *key = name_fold(run->name);
	bool in_use = run_is_waiting(run);
	in_use |= with_key && lock_is_held(&store->locks, LOCK_NAME, lock_key_of_name(key));
	for (guint i = 0; i < ids->len && !in_use; i++)
		in_use = lock_is_held(&store->locks, LOCK_MAIN, g_array_index(ids, int64_t, i));
	return in_use;
}

/* A key's rows must not come back after a crash, once its saved output has gone. */
static void begin(const Sweep *sweep)
{
	db_begin(&sweep->store->db, sweep->pruning->dry_run ? DB_READ
				    : sweep->whole_keys     ? DB_DURABLE
							    : DB_WRITE);
}

static bool commit(Sweep *sweep, GError **error)
{
	GArray *ids = sweep->uncommitted;
	if (!db_commit(&sweep->store->db, error))
		return false;
	for (guint i = 0; i < ids->len && !sweep->pruning->dry_run; i++) {
		store_remove(sweep->store, FILE_SAVED, g_array_index(ids, int64_t, i));
		store_remove(sweep->store, FILE_STDOUT, g_array_index(ids, int64_t, i));
	}
	if (sweep->pruning->deleted)
		g_array_append_vals(sweep->pruning->deleted, ids->data, ids->len);
	g_array_set_size(ids, 0);
	return true;
}

static bool delete_unless_in_use(Sweep *sweep, const Run *run)
{
	Db *db = &sweep->store->db;
	g_autofree char *key = name_fold(run->name);
	g_autoptr(GArray) ids =
		collect(db, sweep->whole_keys
				    ? db_query(db, "SELECT id FROM runs WHERE name_key = ? AND once_key = ?",
					       db_text(key), db_text(run->once_key))
				    : db_query(db, "SELECT id FROM runs WHERE id = ?", db_int(run->id)));
	if (is_in_use(sweep->store, run, sweep->whole_keys, ids))
		return false;
	for (guint i = 0; i < ids->len; i++) {
		int64_t id = g_array_index(ids, int64_t, i);
		if (sweep->pruning->dry_run)
			g_hash_table_add(sweep->gone, GSIZE_TO_POINTER(id));
		else
			delete_run(sweep->store, id);
	}
	g_array_append_vals(sweep->uncommitted, ids->data, ids->len);
	return true;
}

bool prune_run(Store *store, const Run *run, Pruning *pruning, GError **error)
{
	g_auto(Sweep) sweep = sweep_new(store, pruning);
	sweep.whole_keys = run->once_key != NULL;
	begin(&sweep);
	if (!delete_unless_in_use(&sweep, run) && !store->db.failure)
		error_set(&store->db.failure, ERROR_BUSY,
			  "run %" PRId64 " is under way, or one that may rely on it is", run->id);
	return commit(&sweep, error);
}

static void delete_if_finished(Sweep *sweep, int64_t id)
{
	if (g_hash_table_contains(sweep->gone, GSIZE_TO_POINTER(id)) ||
	    !db_run(&sweep->store->db, "SELECT 1 FROM runs WHERE id = ?", db_int(id)))
		return;
	g_autoptr(Run) run = run_load_within(sweep->store, id);
	if (run && !(run->finished && run->exit_status == 0 && delete_unless_in_use(sweep, run)))
		sweep->pruning->spared++;
}

static bool prune_found(Sweep *sweep, const char *sql, const char *name, Keep keep, GError **error)
{
	Db *db = &sweep->store->db;
	g_autofree char *key = name_fold(name);
	g_autoptr(GArray) ids =
		collect(db, db_query(db, sql, db_text(key),
				     db_int(keep.age_ms ? store_now() - keep.age_ms + 2 : INT64_MAX),
				     db_int(keep.runs)));
	for (guint i = 0; i < ids->len;) {
		begin(sweep);
		int64_t until = g_get_monotonic_time() + SLICE_US;
		do
			delete_if_finished(sweep, g_array_index(ids, int64_t, i++));
		while (i < ids->len && g_get_monotonic_time() < until);
		if (!commit(sweep, error))
			return false;
	}
	return db_check(db, error);
}

#define SQL_PAST_KEEP(latest)                                                                                \
	latest "(coalesce(finished, started)) < ?2 AND " latest "(id) <="                                    \
	       " (SELECT id FROM runs WHERE name_key IS ?1 ORDER BY id DESC LIMIT 1 OFFSET ?3) ORDER BY 1"

static const struct {
	const char *sql;
	bool whole_keys;
} passes[] = {
	{ "SELECT id FROM runs WHERE name_key IS ?1 AND once_key IS NULL AND " SQL_PAST_KEEP(""), false },
	{ "SELECT max(id) FROM runs WHERE name_key = ?1 AND once_key IS NOT NULL GROUP BY once_key"
	  " HAVING " SQL_PAST_KEEP("max"),
	  true },
	/* Nothing relies on a run that found all done, and a key that stays in use would gather them without
	 * end. */
	{ "SELECT id FROM runs AS own WHERE name_key = ?1 AND once_key IS NOT NULL AND exit_status = 0"
	  " AND has_deeds IS NULL AND steps_done = 0"
	  " AND EXISTS (SELECT 1 FROM runs WHERE name_key = ?1 AND once_key = own.once_key AND id > own.id)"
	  " AND " SQL_PAST_KEEP(""),
	  false },
};

bool prune_old(Store *store, const char *name, Keep keep, Pruning *pruning, GError **error)
{
	g_auto(Sweep) sweep = sweep_new(store, pruning);
	for (size_t i = 0; i < G_N_ELEMENTS(passes) && (keep.age_ms || keep.runs); i++) {
		sweep.whole_keys = passes[i].whole_keys;
		if (!prune_found(&sweep, passes[i].sql, name, keep, error))
			return false;
	}
	return true;
}
