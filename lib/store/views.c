#include "store/views.h"

#include "base/name.h"
#include "store/past.h"

/* Written so that one task is found by its key, not by a scan. */
#define SQL_FILTER                                                                                           \
	" WHERE run_id = ?1 AND task BETWEEN ?2 AND CASE WHEN ?2 < 0 THEN 9223372036854775807 ELSE ?2 END"   \
	" AND (?3 < 0 OR thread_id = ?3)"

StatusRow status_row_at(Rows *rows)
{
	return (StatusRow){
		.task = db_int_at(rows, 0),
		.thread = db_int_or(rows, 1, -1),
		.element = db_text_at(rows, 2),
		.attempt = db_int_at(rows, 3),
		.state = db_text_at(rows, 4),
		.exit_code = db_int_or(rows, 5, -1),
		.started = db_int_at(rows, 6),
		.ready = db_int_at(rows, 7),
		.finished = db_int_at(rows, 8),
		.cause = db_text_at(rows, 9),
		.progress_done = db_int_or(rows, 10, -1),
		.progress_total = db_int_or(rows, 11, -1),
		.earlier_run = db_int_or(rows, 12, -1),
		.node = db_text_at(rows, 13),
	};
}

typedef struct {
	Db *db;
	int64_t run;
	TaskFilter filter;
	StatusVisitor visit;
	void *context;
	TaskState rowless; /* the state of a task that has no row */
} Listing;

/* No state's name is a part of another's. */
static char *join_names(unsigned states)
{
	GString *names = g_string_new(NULL);
	for (TaskState state = 0; state < TASK_STATES; state++)
		if (states & 1U << state)
			g_string_append_printf(names, "%s ", task_state_name(state));
	return g_string_free(names, states == 0);
}

static void list_rows(const Listing *listing, unsigned states)
{
	Db *db = listing->db;
	g_autofree char *names = join_names(states);
	g_autoptr(Rows) rows =
		db_query(db,
			 SQL_STATUS_ROWS SQL_FILTER
			 " AND (?4 IS NULL OR instr(?4, state) AND (task > 0 OR ?2 = 0)) ORDER BY task",
			 db_int(listing->run), db_int(listing->filter.task), db_int(listing->filter.thread),
			 db_text(names));
	while (db_next(db, rows)) {
		StatusRow row = status_row_at(rows);
		listing->visit(&row, listing->context);
	}
}

static void list_if_rowless(const Entry *entry, void *context)
{
	const Listing *listing = context;
	TaskFilter filter = listing->filter;
	if ((filter.task >= 0 && filter.task != entry->number) ||
	    (filter.thread >= 0 && filter.thread != entry->thread) ||
	    db_run(listing->db, "SELECT 1 FROM tasks WHERE run_id = ? AND task = ?", db_int(listing->run),
		   db_int(entry->number)))
		return;
	g_autoptr(GString) element = g_string_new(NULL);
	records_describe(element, entry->records, entry->size, entry->count);
	StatusRow row = {
		.task = entry->number,
		.thread = entry->thread,
		.element = entry->count ? element->str : NULL,
		.state = task_state_name(listing->rowless),
		.exit_code = -1,
		.progress_done = -1,
		.progress_total = -1,
		.earlier_run = -1,
	};
	listing->visit(&row, listing->context);
}

bool view_status(Store *store, int64_t run, TaskFilter filter, unsigned states, StatusVisitor visit,
		 void *context, GError **error)
{
	Listing listing = { &store->db, run, filter, visit, context, TASK_SCHEDULED };
	db_begin(&store->db, DB_READ);
	list_rows(&listing, states);
	bool is_over = db_run(&store->db, "SELECT finished FROM runs WHERE id = ?", db_int(run)) != 0;
	listing.rowless = is_over ? TASK_SKIPPED : TASK_SCHEDULED;
	if (states & 1U << listing.rowless)
		past_visit_entries(store, run, list_if_rowless, &listing);
	return db_commit(&store->db, error);
}

#define SQL_HISTORY                                                                                          \
	"SELECT id, name, verb, started, finished, exit_status, "                                            \
	"coalesce(outcome, CASE attempt WHEN 0 THEN 'waiting' ELSE 'running' END), summary FROM runs"

bool view_history(Store *store, const char *name, int64_t limit,
		  void (*visit)(const HistoryRow *row, void *context), void *context, GError **error)
{
	Db *db = &store->db;
	g_autofree char *key = name_fold(name);
	g_autoptr(Rows) rows = db_query(db,
					key ? SQL_HISTORY " WHERE name_key = ?2 ORDER BY id DESC LIMIT ?1"
					    : SQL_HISTORY " ORDER BY id DESC LIMIT ?1",
					db_int(limit), db_text(key));
	while (db_next(db, rows)) {
		HistoryRow row = {
			.run = db_int_at(rows, 0),
			.name = db_text_at(rows, 1),
			.verb = db_text_at(rows, 2),
			.started = db_int_at(rows, 3),
			.finished = db_int_at(rows, 4),
			.exit_status = db_int_or(rows, 5, -1),
			.outcome = db_text_at(rows, 6),
			.summary = db_text_at(rows, 7),
		};
		visit(&row, context);
	}
	return db_check(db, error);
}
