#include "store/past.h"

#include "base/name.h"
#include "store/pages.h"
#include "store/schema.h"

#include <inttypes.h>

enum {
	RUNS_FOR_DURATIONS = 5,
};

static void visit_page(Db *db, GBytes *page, void (*visit)(const Entry *entry, void *context), void *context)
{
	size_t offset = 0;
	for (Entry entry; page_next(page, &offset, &entry);)
		if (visit)
			visit(&entry, context);
	if (offset != g_bytes_get_size(page) && !db->failure)
		error_set(&db->failure, ERROR_SYSTEM, "the state in %s: a run's list is damaged", db->path);
}

void past_visit_entries(Store *store, int64_t run, void (*visit)(const Entry *entry, void *context),
			void *context)
{
	g_autoptr(Rows) rows = pages_query(&store->db, run);
	for (GBytes *page; (page = pages_next(&store->db, rows)); g_bytes_unref(page))
		visit_page(&store->db, page, visit, context);
}

typedef struct {
	Ledger *ledger;
	int64_t run;
	size_t width;
	GArray *receipts; /* by task */
} Harvest;

static void harvest_entry(const Entry *entry, void *context)
{
	const Harvest *harvest = context;
	ledger_note_listed(harvest->ledger, entry, harvest->width, harvest->run);
	if (entry->number >= harvest->receipts->len)
		return;
	const Receipt *receipt = &g_array_index(harvest->receipts, Receipt, entry->number);
	if (receipt->run)
		ledger_enter(harvest->ledger, entry, harvest->width, receipt);
}

static void harvest_run(Store *store, int64_t id, bool doubts, Ledger *ledger)
{
	Db *db = &store->db;
	g_autoptr(Run) run = run_load_within(store, id);
	if (!run || !run->fields)
		return;
	g_autoptr(GArray) receipts = g_array_new(false, true, sizeof(Receipt));
	g_autoptr(Rows) rows =
		db_query(db,
			 "SELECT task, saved_offset, saved_size FROM tasks WHERE run_id = ? AND"
			 " task BETWEEN 1 AND ? AND CASE WHEN ? THEN pledge = 1 ELSE state = 'completed' END "
			 "ORDER BY task",
			 db_int(id), db_int(run->task_count), db_int(doubts));
	while (db_next(db, rows)) {
		Receipt receipt = { id, doubts, db_int_at(rows, 0), db_int_at(rows, 1), db_int_at(rows, 2) };
		g_array_set_size(receipts, (guint)receipt.task);
		g_array_append_val(receipts, receipt);
	}
	if (receipts->len > 0 || (*run->fields && !doubts))
		past_visit_entries(store, id, harvest_entry,
				   &(Harvest){ ledger, id, g_strv_length(run->fields) + 1, receipts });
}

Ledger *past_ledger(Store *store, const Run *run, bool with_doubts, GError **error)
{
	Db *db = &store->db;
	g_autoptr(Ledger) ledger = ledger_new();
	g_autofree char *key = name_fold(run->name);
	db_begin(db, DB_READ);
	/* One that did nothing and failed still tells which rows share an element. */
	Rows *runs = db_query(db,
			      "SELECT id FROM runs WHERE name_key = ? AND once_key = ? AND id != ? AND "
			      "(has_deeds OR exit_status IS NOT 0) ORDER BY id",
			      db_text(key), db_text(run->once_key), db_int(run->id));
	/* What is in doubt comes last, as a later run may have completed it. */
	for (int doubts = 0; doubts <= with_doubts; doubts++) {
		while (db_next(db, runs))
			harvest_run(store, db_int_at(runs, 0), doubts, ledger);
		sqlite3_reset(runs);
	}
	return db_commit(db, error) ? g_steal_pointer(&ledger) : NULL;
}

bool past_check_fingerprint(Store *store, const Run *run, GError **error)
{
	Db *db = &store->db;
	g_autofree char *key = name_fold(run->name);
	g_autoptr(Rows) rows =
		db_query(db,
			 "SELECT id, fingerprint FROM runs WHERE name_key = ? AND once_key = ? AND "
			 "instr(fingerprint, ?) != 1 AND has_deeds",
			 db_text(key), db_text(run->once_key), db_text(run->fingerprint));
	if (!db_next(db, rows))
		return db_check(db, error);
	/* The WORK's part comes first. */
	bool same_work =
		strncmp(db_text_at(rows, 1), run->fingerprint, strcspn(run->fingerprint, " ") + 1) == 0;
	return error_set(error, ERROR_INPUT,
			 "run %" PRId64
			 " of %s completed tasks under --once %s with %s: give the same, or another key",
			 db_int_at(rows, 0), run->name, run->once_key,
			 same_work ? "other shares (another list, allocation or number of threads)"
				   : "other work, parameters, dimensions, output file, folder or date");
}

unsigned past_steps(Store *store, const Run *run)
{
	g_autofree char *key = name_fold(run->name);
	g_autoptr(Rows) rows = db_query(
		&store->db,
		"SELECT steps_done, has_deeds FROM runs WHERE name_key = ? AND once_key = ? ORDER BY id",
		db_text(key), db_text(run->once_key));
	unsigned steps = 0;
	bool has_deeds = false;
	while (db_next(&store->db, rows)) {
		has_deeds |= db_int_at(rows, 1);
		steps = (db_int_at(rows, 1) ? steps & DONE_PROLOG : steps) | (unsigned)db_int_at(rows, 0);
	}
	return has_deeds ? steps | DONE_TASKS : 0;
}

bool past_check_latest(Store *store, const Run *run, GError **error)
{
	g_autofree char *key = name_fold(run->name);
	int64_t latest = db_run(&store->db,
				"SELECT max(id) FROM runs WHERE name_key = ? AND once_key = ? AND id > ? "
				"AND fields IS NOT NULL",
				db_text(key), db_text(run->once_key), db_int(run->id));
	if (latest <= run->id)
		return db_check(&store->db, error);
	return error_set(error, ERROR_INPUT,
			 "run %" PRId64 " has carried on under --once %s since: resume that one", latest,
			 run->once_key);
}

GHashTable *past_durations(Store *store, const char *name, GError **error)
{
	Db *db = &store->db;
	g_autoptr(GHashTable) durations = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autofree char *key = name_fold(name);
	/* One that failed early says nothing of its length. One that timed out is at least that long. */
	g_autoptr(Rows) rows =
		db_query(db,
			 "SELECT element, finished - started FROM tasks WHERE run_id IN"
			 " (SELECT id FROM runs WHERE name_key = ? ORDER BY id DESC LIMIT ?) AND task > 0"
			 " AND state IN ('completed', 'execution_timeout') AND element IS NOT NULL"
			 " ORDER BY run_id",
			 db_text(key), db_int(RUNS_FOR_DURATIONS));
	while (db_next(db, rows))
		g_hash_table_insert(durations, g_strdup(db_text_at(rows, 0)),
				    GSIZE_TO_POINTER(MAX(db_int_at(rows, 1), 0)));
	return db_check(db, error) ? g_steal_pointer(&durations) : NULL;
}

GArray *past_progress(Store *store, const Run *run, Manifest *manifest, GError **error)
{
	Db *db = &store->db;
	g_autoptr(GArray) progress = g_array_new(false, true, sizeof(Progress));
	g_array_set_size(progress, (guint)run->task_count + 1);
	g_autoptr(Rows) tasks =
		db_query(db,
			 "SELECT task, " SQL_IS_DONE
			 ", attempt, pledge FROM tasks WHERE run_id = ? AND task BETWEEN 1 AND ?",
			 db_int(run->id), db_int(run->task_count));
	while (db_next(db, tasks))
		g_array_index(progress, Progress, db_int_at(tasks, 0)) =
			(Progress){ (int)db_int_at(tasks, 2), (uint8_t)db_int_at(tasks, 3),
				    db_int_at(tasks, 1) };

	g_autoptr(Rows) pages = pages_query(db, run->id);
	for (GBytes *page; (page = pages_next(db, pages)); g_bytes_unref(page)) {
		visit_page(db, page, NULL, NULL);
		manifest_add_page(manifest, page);
	}
	return db_check(db, error) ? g_steal_pointer(&progress) : NULL;
}
