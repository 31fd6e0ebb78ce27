#include "store/jobs.h"

#include "base/name.h"
#include "store/ending.h"

#include <inttypes.h>

/* A row of `jobs` lasts until the job's last process is gone. */
enum {
	STAGE_READY,
	STAGE_BLOCKED, /* a run that it needs is still to succeed */
	STAGE_DOOMED,  /* one has failed */
	STAGE_STARTED,
	STAGE_RESUMING, /* it has the next place that comes free */
};

enum {
	REJOIN_POLL_US = 20000,
	CLOSURES_AT_ONCE = 100,
};

/* Jobs of one lane start in order, so many at a time. Those of one name are a lane of one. */
typedef struct {
	char *key;
	int64_t width;
} Lane;

static Lane lane_of(const Run *run, const Job *job)
{
	g_autofree char *key = name_fold(job->queue ? job->queue : run->name);
	if (job->queue)
		return (Lane){ g_strconcat("queue ", key, NULL), job->width };
	return (Lane){ g_strconcat("name ", key, NULL), key ? 1 : INT64_MAX };
}

/* Jobs that would run together, which they may if they are no more than the narrowest of them allows. */
typedef struct {
	int64_t count;
	int64_t width;
} Crowd;

static bool fits(Crowd crowd)
{
	return crowd.count <= crowd.width;
}

static Crowd with_job(Crowd crowd, int64_t width)
{
	return (Crowd){ crowd.count + 1, MIN(crowd.width, width) };
}

/* With the lane's jobs at that stage, up to the id `last`. */
static Crowd with_stage(Db *db, Crowd crowd, const char *lane, int stage, int64_t last)
{
	g_autoptr(Rows) rows =
		db_query(db, "SELECT width FROM jobs WHERE stage = ? AND lane = ? AND run_id <= ?",
			 db_int(stage), db_text(lane), db_int(last));
	while (db_next(db, rows))
		crowd = with_job(crowd, db_int_at(rows, 0));
	return crowd;
}

static Crowd running_in(Db *db, const char *lane)
{
	return with_stage(db, (Crowd){ 0, INT64_MAX }, lane, STAGE_STARTED, INT64_MAX);
}

static Crowd placed_in(Db *db, const char *lane)
{
	return with_stage(db, running_in(db, lane), lane, STAGE_RESUMING, INT64_MAX);
}

static void set_row(Db *db, int64_t id, int stage, Lane lane)
{
	db_run(db, "INSERT OR REPLACE INTO jobs VALUES(?, ?, ?, ?)", db_int(id), db_int(stage),
	       db_text(lane.key), db_int(lane.width));
}

/* The next job after `id` that has started and has no process left, or 0. */
static int64_t next_gone(Store *store, int64_t id)
{
	do
		id = db_run(&store->db,
			    "SELECT min(run_id) FROM jobs INDEXED BY jobs_by_lane WHERE stage >= ? AND "
			    "run_id > ?",
			    db_int(STAGE_STARTED), db_int(id));
	while (id && lock_is_held(&store->locks, LOCK_TASKS, id));
	return id;
}

/* Within a transaction. A main that ends well frees its own place. */
static void free_places(Store *store)
{
	for (int64_t id = 0; (id = next_gone(store, id));)
		db_run(&store->db, "DELETE FROM jobs WHERE run_id = ?", db_int(id));
}

static int stage_for(Db *db, const GArray *needs)
{
	int stage = STAGE_READY;
	for (guint i = 0; i < needs->len; i++) {
		int64_t own = db_run(db,
				     "SELECT CASE WHEN finished IS NULL THEN ? WHEN exit_status THEN ? END "
				     "FROM runs WHERE id = ?",
				     db_int(STAGE_BLOCKED), db_int(STAGE_DOOMED),
				     db_int(g_array_index(needs, int64_t, i)));
		stage = MAX(stage, (int)own);
	}
	return stage;
}

static void refuse_waiting_namesake(Db *db, const Run *run)
{
	g_autofree char *key = name_fold(run->name);
	int64_t other = db_run(db,
			       "SELECT id FROM runs WHERE name_key = ? AND attempt = 0 AND finished IS NULL"
			       " AND id >= (SELECT min(run_id) FROM jobs)",
			       db_text(key));
	if (other)
		error_set(&db->failure, ERROR_BUSY,
			  "%s: run %" PRId64
			  " is still waiting to start (--if-running wait lines up behind it)",
			  run->name, other);
}

static void add_waiting(Store *store, const Run *run, const Job *job)
{
	Db *db = &store->db;
	const GArray *needs = job->needs;
	for (guint i = 0; i < needs->len; i++)
		db_run(db,
		       "INSERT OR IGNORE INTO needs SELECT id, ? FROM runs WHERE id = ? AND exit_status IS "
		       "NOT 0",
		       db_int(run->id), db_int(g_array_index(needs, int64_t, i)));
	db_run(db,
	       "INSERT INTO tasks(run_id, task, thread_id, attempt, state) VALUES(?, 1, 1, 0, 'scheduled')",
	       db_int(run->id));
	if (!db->failure)
		environment_keep(store, run->id, &job->standing, &db->failure);
}

static bool has_room_for_newcomer(Db *db, Lane lane)
{
	return !db_run(db, "SELECT 1 FROM jobs WHERE stage = ? AND lane = ?", db_int(STAGE_READY),
		       db_text(lane.key)) &&
	       fits(with_job(placed_in(db, lane.key), lane.width));
}

bool jobs_submit(Store *store, Run *run, const Job *job, GError **error)
{
	Db *db = &store->db;
	Lane lane = lane_of(run, job);
	db_begin(db, DB_DURABLE);
	if (run->name && !job->waits_for_name)
		refuse_waiting_namesake(db, run);
	int stage = stage_for(db, job->needs);
	bool has_limit = lane.width < INT64_MAX;
	bool starts =
		stage == STAGE_READY && job->has_name && (!has_limit || has_room_for_newcomer(db, lane));
	g_autofree char *queue_key = name_fold(job->queue);
	run->attempt = starts;
	run_insert(store, run, queue_key);
	if (!starts || has_limit)
		set_row(db, run->id, starts ? STAGE_STARTED : stage, lane);
	if (!starts)
		add_waiting(store, run, job);
	g_free(lane.key);
	return db_commit(db, error);
}

static bool take_name(Store *store, const Run *run)
{
	g_autofree char *key = name_fold(run->name);
	return !key || lock_take(&store->locks, LOCK_NAME, lock_key_of_name(key), false, NULL);
}

/* Several are started at once, and whichever comes first must leave room for those before it. */
static bool has_room_for(Db *db, int64_t id)
{
	g_autoptr(Rows) rows = db_query(db, "SELECT lane FROM jobs WHERE run_id = ? AND stage = ?",
					db_int(id), db_int(STAGE_READY));
	const char *lane = db_next(db, rows) ? db_text_at(rows, 0) : NULL;
	return lane && fits(with_stage(db, placed_in(db, lane), lane, STAGE_READY, id));
}

/* A job that waits, and whose status row a SQLite client has set to cancelled, or 0. */
static int64_t first_cancelled(Db *db)
{
	return db_run(db,
		      "SELECT run_id FROM requests CROSS JOIN jobs USING (run_id)"
		      " WHERE state = 'cancelled' AND stage < ?",
		      db_int(STAGE_STARTED));
}

Run *jobs_start(Store *store, int64_t id, GError **error)
{
	Db *db = &store->db;
	db_begin(db, DB_DURABLE);
	bool is_due = has_room_for(db, id) && !first_cancelled(db);
	g_autoptr(Run) run = is_due ? run_load_within(store, id) : NULL;
	is_due = run && take_name(store, run) && lock_take(&store->locks, LOCK_MAIN, id, false, NULL) &&
		 lock_take(&store->locks, LOCK_TASKS, id, false, NULL);
	if (is_due) {
		run->attempt = 1;
		run->started = store_now();
		db_run(db, "UPDATE jobs SET stage = ? WHERE run_id = ?", db_int(STAGE_STARTED), db_int(id));
		db_run(db, "UPDATE runs SET attempt = 1, started = ? WHERE id = ?", db_int(run->started),
		       db_int(id));
	}
	return db_commit(db, error) && is_due ? g_steal_pointer(&run) : NULL;
}

static int64_t unmet_need(Db *db, int64_t id)
{
	return db_run(db,
		      "SELECT needed FROM needs INDEXED BY needs_by_run JOIN runs ON runs.id = needed"
		      " WHERE run_id = ? AND exit_status IS NOT 0 ORDER BY finished IS NULL",
		      db_int(id));
}

bool jobs_rejoin(Store *store, const Run *run, const Job *job, GError **error)
{
	Db *db = &store->db;
	int64_t needed = unmet_need(db, run->id);
	if (needed)
		return error_set(error, ERROR_INPUT,
				 "run %" PRId64 " comes after run %" PRId64
				 ", which has not succeeded: resume that one first",
				 run->id, needed);
	Lane lane = lane_of(run, job);
	bool has_place = !job->queue;
	while (!has_place && !*error) {
		db_begin(db, DB_WRITE);
		free_places(store);
		has_place = fits(with_job(running_in(db, lane.key), lane.width));
		set_row(db, run->id, has_place ? STAGE_STARTED : STAGE_RESUMING, lane);
		if (db_commit(db, error) && !has_place)
			g_usleep(REJOIN_POLL_US);
	}
	g_free(lane.key);
	return !*error;
}

bool jobs_are_waiting(Store *store)
{
	bool any = db_run(&store->db, "SELECT 1 FROM jobs WHERE stage < ?", db_int(STAGE_STARTED));
	return db_check(&store->db, NULL) && any;
}

static int64_t first_doomed(Db *db)
{
	return db_run(db, "SELECT run_id FROM jobs WHERE stage = ?", db_int(STAGE_DOOMED));
}

/* Within a transaction. Returns whether there was one. */
static bool close_one_that_cannot_start(Store *store)
{
	int64_t id = first_cancelled(&store->db);
	if (id) {
		ending_cancel_unstarted(store, id);
	} else if ((id = first_doomed(&store->db))) {
		g_autofree char *cause = g_strdup_printf(
			"was not started, as run %" PRId64 " did not succeed", unmet_need(&store->db, id));
		ending_unstarted(store, id, (Stop){ STOP_ERROR, ERROR_FAILED }, cause);
	}
	return id != 0;
}

/* A few to a transaction, so that a long chain keeps no run waiting. */
static bool tidy(Store *store, GError **error)
{
	Db *db = &store->db;
	while (first_cancelled(db) || first_doomed(db) || next_gone(store, 0)) {
		db_begin(db, DB_WRITE);
		free_places(store);
		for (int closed = 0; closed < CLOSURES_AT_ONCE && close_one_that_cannot_start(store);)
			closed++;
		if (!db_commit(db, error))
			return false;
	}
	return true;
}

static void find_due_in(Store *store, const char *lane, GArray *due, guint most)
{
	Db *db = &store->db;
	Crowd crowd = placed_in(db, lane);
	g_autoptr(Rows) rows =
		db_query(db,
			 "SELECT run_id, width, name_key FROM jobs CROSS JOIN runs ON id = run_id"
			 " WHERE stage = ? AND lane = ? ORDER BY run_id",
			 db_int(STAGE_READY), db_text(lane));
	while (due->len < most && db_next(db, rows) && fits(crowd = with_job(crowd, db_int_at(rows, 1)))) {
		int64_t id = db_int_at(rows, 0);
		const char *name_key = db_text_at(rows, 2);
		if (lock_is_held(&store->locks, LOCK_TASKS, id) ||
		    (name_key && lock_is_held(&store->locks, LOCK_NAME, lock_key_of_name(name_key))))
			return;
		g_array_append_val(due, id);
	}
}

/* Frees `lane`. */
static char *lane_after(Db *db, char *lane)
{
	g_autoptr(Rows) rows = db_query(db, "SELECT min(lane) FROM jobs WHERE stage = ? AND lane > ?",
					db_int(STAGE_READY), db_text(lane ? lane : ""));
	char *next = db_next(db, rows) ? g_strdup(db_text_at(rows, 0)) : NULL;
	g_free(lane);
	return next;
}

bool jobs_find_due(Store *store, GArray *due, guint most, GError **error)
{
	Db *db = &store->db;
	if (!ending_recover(store, error) || !tidy(store, error))
		return false;
	db_begin(db, DB_READ);
	g_autofree char *lane = NULL;
	while (due->len < most && (lane = lane_after(db, lane)))
		find_due_in(store, lane, due, most);
	return db_commit(db, error);
}

int64_t jobs_next_in_line(Store *store, int64_t id)
{
	int64_t next = db_run(&store->db,
			      "SELECT min(run_id) FROM jobs WHERE stage = ?1 AND run_id > ?2"
			      " AND lane = (SELECT lane FROM jobs WHERE run_id = ?2)",
			      db_int(STAGE_READY), db_int(id));
	return db_check(&store->db, NULL) ? next : 0;
}

void jobs_note_ending(Store *store, int64_t id, bool succeeded, bool is_gone)
{
	Db *db = &store->db;
	/* Any run may have one: a submitter that died before its commit left the id to the next. */
	store_remove(store, FILE_ENVIRONMENT, id);
	store->has_jobs = db_run(db, "SELECT 1 FROM jobs");
	if (!store->has_jobs)
		return;
	if (is_gone)
		db_run(db, "DELETE FROM jobs WHERE run_id = ?", db_int(id));
	if (!db_run(db, "SELECT 1 FROM needs WHERE needed = ?", db_int(id)))
		return;
	db_run(db,
	       "UPDATE jobs SET stage = ?1 WHERE run_id IN (SELECT run_id FROM needs WHERE needed = ?2) AND "
	       "+stage = ?3 AND"
	       " (?4 OR NOT EXISTS (SELECT 1 FROM needs WHERE run_id = jobs.run_id AND needed != ?2))",
	       db_int(succeeded ? STAGE_READY : STAGE_DOOMED), db_int(id), db_int(STAGE_BLOCKED),
	       db_int(!succeeded));
	if (succeeded)
		db_run(db, "DELETE FROM needs WHERE needed = ?", db_int(id));
}
