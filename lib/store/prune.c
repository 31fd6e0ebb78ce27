#include "store/prune.h"

#include <inttypes.h>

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
	g_autofree char *key = run_name_key(run->name);
	bool in_use = run_is_waiting(run);
	in_use |= with_key && lock_is_held(&store->locks, LOCK_NAME, lock_key_of_name(key));
	for (guint i = 0; i < ids->len && !in_use; i++)
		in_use = lock_is_held(&store->locks, LOCK_MAIN, g_array_index(ids, int64_t, i));
	return in_use;
}

/* A transaction each, so that runs under way are never kept waiting for long. */
static bool delete_runs(Store *store, const Run *run, bool with_key, Pruning *pruning, GError **error)
{
	Db *db = &store->db;
	g_autofree char *key = run_name_key(run->name);
	db_begin(db, pruning->dry_run ? DB_READ : with_key ? DB_DURABLE : DB_WRITE);
	g_autoptr(GArray) ids =
		collect(db, with_key ? db_query(db, "SELECT id FROM runs WHERE name_key = ? AND once_key = ?",
						db_text(key), db_text(run->once_key))
				     : db_query(db, "SELECT id FROM runs WHERE id = ?", db_int(run->id)));
	if (!db->failure && is_in_use(store, run, with_key, ids))
		error_set(&db->failure, ERROR_BUSY,
			  "run %" PRId64 " is under way, or one that may rely on it is", run->id);
	for (guint i = 0; i < ids->len && !pruning->dry_run; i++)
		delete_run(store, g_array_index(ids, int64_t, i));
	if (!db_commit(db, error))
		return false;

	for (guint i = 0; i < ids->len && !pruning->dry_run; i++) {
		store_remove(store, FILE_SAVED, g_array_index(ids, int64_t, i));
		store_remove(store, FILE_STDOUT, g_array_index(ids, int64_t, i));
	}
	if (pruning->deleted)
		g_array_append_vals(pruning->deleted, ids->data, ids->len);
	return true;
}

bool prune_run(Store *store, const Run *run, Pruning *pruning, GError **error)
{
	return delete_runs(store, run, run->once_key != NULL, pruning, error);
}

static bool prune_if_finished(Store *store, int64_t id, bool alone, Pruning *pruning, GError **error)
{
	g_autoptr(GError) failure = NULL;
	g_autoptr(Run) run = run_load(store, id, &failure);
	if (run && run->finished && run->exit_status == 0 &&
	    delete_runs(store, run, run->once_key && !alone, pruning, &failure))
		return true;
	if (failure && failure->code == ERROR_SYSTEM) {
		g_propagate_error(error, g_steal_pointer(&failure));
		return false;
	}
	pruning->spared += run != NULL;
	return true;
}

/* In a dry run it is still there. */
static bool has_gone(const Pruning *pruning, int64_t id)
{
	for (guint i = 0; pruning->dry_run && i < pruning->deleted->len; i++)
		if (g_array_index(pruning->deleted, int64_t, i) == id)
			return true;
	return false;
}

#define SQL_PAST_KEEP(latest)                                                                                \
	latest "(coalesce(finished, started)) < ?2 AND " latest "(id) <="                                    \
	       " (SELECT id FROM runs WHERE name_key IS ?1 ORDER BY id DESC LIMIT 1 OFFSET ?3) ORDER BY 1"

static bool prune_found(Store *store, const char *sql, const char *name, Keep keep, bool alone,
			Pruning *pruning, GError **error)
{
	Db *db = &store->db;
	g_autofree char *key = run_name_key(name);
	g_autoptr(GArray) ids =
		collect(db, db_query(db, sql, db_text(key),
				     db_int(keep.age_ms ? store_now() - keep.age_ms + 2 : INT64_MAX),
				     db_int(keep.runs)));
	for (guint i = 0; i < ids->len; i++) {
		int64_t id = g_array_index(ids, int64_t, i);
		if (!(alone && has_gone(pruning, id)) && !prune_if_finished(store, id, alone, pruning, error))
			return false;
	}
	return db_check(db, error);
}

bool prune_old(Store *store, const char *name, Keep keep, Pruning *pruning, GError **error)
{
	static const char by_key[] = "SELECT max(id) FROM runs WHERE name_key IS ?1 GROUP BY "
				     "coalesce(once_key, id) HAVING " SQL_PAST_KEEP("max");
	/* Nothing relies on a run that found all done, and a key that stays in use would gather them without
	 * end. */
	static const char idle[] = "SELECT id FROM runs AS own WHERE name_key IS ?1 AND exit_status = 0 AND "
				   "has_deeds IS NULL AND steps_done = 0"
				   " AND EXISTS (SELECT 1 FROM runs WHERE name_key = ?1 AND once_key = "
				   "own.once_key AND id > own.id)"
				   " AND " SQL_PAST_KEEP("");
	return (!keep.age_ms && !keep.runs) ||
	       (prune_found(store, by_key, name, keep, false, pruning, error) &&
		prune_found(store, idle, name, keep, true, pruning, error));
}
