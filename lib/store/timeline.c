#include "store/timeline.h"

#include "base/name.h"
#include "store/past.h"

/* Both `tasks` and `attempts` have these. */
#define SQL_STINT "SELECT task, attempt, thread_id, state, started, ready, finished"

static Stint stint_at(Rows *rows)
{
	const char *state = db_text_at(rows, 3);
	return (Stint){
		.task = (uint32_t)db_int_at(rows, 0),
		.attempt = (int)db_int_at(rows, 1),
		.thread = (int)db_int_at(rows, 2),
		.state = task_state_from_name(state),
		.started = db_int_at(rows, 4),
		.ready = db_int_at(rows, 5),
		.finished = db_int_at(rows, 6),
	};
}

/* A process that could not be started has only an end, and the wall clock may have been set back. */
static void settle_times(Stint *stint, const Timeline *timeline)
{
	if (!stint->finished)
		stint->finished = stint->started < timeline->resumed ? stint->ready : timeline->finished;
	if (!stint->started)
		stint->started = stint->finished;
	stint->finished = MAX(stint->finished, stint->started);
	stint->ready = stint->ready ? CLAMP(stint->ready, stint->started, stint->finished) : stint->finished;
}

static void add_stint(Timeline *timeline, Stint stint)
{
	GArray *stints = timeline->stints;
	Stint *before = stints->len ? &g_array_index(stints, Stint, stints->len - 1) : NULL;
	stint.is_first = !before || before->task != stint.task;
	stint.is_last = true;
	if (!stint.is_first)
		before->is_last = false;
	settle_times(&stint, timeline);
	g_array_append_val(stints, stint);
}

/* `attempts` holds every attempt that failed. A task's row holds its latest, which may be one of those. */
static void read_stints(Timeline *timeline)
{
	Db *db = &timeline->store->db;
	DbValue run = db_int(timeline->run->id);
	g_autoptr(Rows) tasks =
		db_query(db, SQL_STINT " FROM tasks WHERE run_id = ? AND task > 0 ORDER BY task", run);
	g_autoptr(Rows) failed = db_query(
		db, SQL_STINT " FROM attempts WHERE run_id = ? AND task > 0 ORDER BY task, attempt", run);
	for (bool has_failed = db_next(db, failed); db_next(db, tasks);) {
		Stint latest = stint_at(tasks);
		bool is_told = false;
		for (; has_failed && db_int_at(failed, 0) <= latest.task; has_failed = db_next(db, failed)) {
			Stint stint = stint_at(failed);
			stint.is_retried = stint.attempt < latest.attempt || latest.state == TASK_SCHEDULED;
			is_told = stint.task == latest.task && stint.attempt == latest.attempt;
			add_stint(timeline, stint);
		}
		if (!is_told && latest.started && latest.state != TASK_SCHEDULED)
			add_stint(timeline, latest);
	}
}

static void read_bounds(Timeline *timeline)
{
	Db *db = &timeline->store->db;
	const Run *run = timeline->run;
	timeline->finished = run->finished
				     ? db_run(db, "SELECT finished FROM runs WHERE id = ?", db_int(run->id))
				     : store_now();
	if (run->attempt > 1)
		timeline->resumed = db_run(db, "SELECT started FROM tasks WHERE run_id = ? AND task = 0",
					   db_int(run->id));
}

static void read_past(Timeline *timeline)
{
	Db *db = &timeline->store->db;
	g_autofree char *key = name_fold(timeline->run->name);
	/* The summary answers what would otherwise take a look at every task of every run. */
	g_autoptr(Rows) rows =
		db_query(db,
			 "SELECT id, started, max(finished - started, 0), outcome, summary,"
			 " exit_status = 0 AND attempt = 1 AND NOT instr(summary, 'done earlier') FROM runs"
			 " WHERE name_key = ? AND id <= ? AND finished IS NOT NULL ORDER BY id DESC LIMIT ?",
			 db_text(key), db_int(timeline->run->id), db_int(PAST_RUNS));
	while (db_next(db, rows)) {
		PastRun past = { .id = db_int_at(rows, 0),
				 .started = db_int_at(rows, 1),
				 .length_ms = db_int_at(rows, 2),
				 .outcome = g_strdup(db_text_at(rows, 3)),
				 .summary = g_strdup(db_text_at(rows, 4)),
				 .is_whole = db_int_at(rows, 5) };
		g_array_prepend_val(timeline->past, past);
	}
}

static void past_run_clear(void *pointer)
{
	PastRun *past = pointer;
	g_free(past->outcome);
	g_free(past->summary);
}

Timeline *timeline_read(Store *store, int64_t run, GError **error)
{
	g_autoptr(Timeline) timeline = g_new0(Timeline, 1);
	timeline->store = store;
	timeline->stints = g_array_new(false, false, sizeof(Stint));
	timeline->past = g_array_new(false, false, sizeof(PastRun));
	g_array_set_clear_func(timeline->past, past_run_clear);

	db_begin(&store->db, DB_READ);
	timeline->run = run_load_within(store, run);
	if (timeline->run) {
		read_bounds(timeline);
		read_stints(timeline);
		read_past(timeline);
	}
	return db_commit(&store->db, error) ? g_steal_pointer(&timeline) : NULL;
}

void timeline_free(Timeline *timeline)
{
	if (!timeline)
		return;
	run_free(timeline->run);
	g_array_unref(timeline->stints);
	g_array_unref(timeline->past);
	g_free(timeline);
}

char *timeline_element(const Timeline *timeline, int64_t task)
{
	Db *db = &timeline->store->db;
	g_autoptr(Rows) rows = db_query(db, "SELECT element FROM tasks WHERE run_id = ? AND task = ?",
					db_int(timeline->run->id), db_int(task));
	return db_next(db, rows) ? g_strdup(db_text_at(rows, 0)) : NULL;
}

void timeline_visit_entries(const Timeline *timeline, void (*visit)(const Entry *entry, void *context),
			    void *context)
{
	past_visit_entries(timeline->store, timeline->run->id, visit, context);
}

bool timeline_check(const Timeline *timeline, GError **error)
{
	return db_check(&timeline->store->db, error);
}
