#include "store/glance.h"

#include "store/ending.h"

#include <string.h>

enum {
	/* Reading past so many rows costs about as much as seeking beyond them. */
	ROWS_PER_SEEK = 8,
};

struct Glance {
	Store *store;
	int64_t run;
	int64_t attempt; /* of main's row, which a resume replaces */
	GArray *counted; /* a byte for each task, which is set once its end is in the sighting */
	Sighting sighting;
};

Glance *glance_new(Store *store, int64_t run)
{
	Glance *glance = g_new(Glance, 1);
	*glance = (Glance){ .store = store, .run = run, .counted = g_array_new(false, true, 1) };
	return glance;
}

void glance_free(Glance *glance)
{
	if (!glance)
		return;
	g_array_unref(glance->counted);
	g_free(glance->sighting.step);
	g_free(glance);
}

static void read_run(Glance *glance)
{
	Db *db = &glance->store->db;
	Sighting *sighting = &glance->sighting;
	g_autoptr(Rows) rows = db_query(db,
					"SELECT main.attempt, runs.attempt = 0, runs.finished IS NOT NULL, "
					"coalesce(main.started, runs.started),"
					" main.element, task_count, input_ended FROM runs"
					" LEFT JOIN tasks AS main ON run_id = id AND task = 0 WHERE id = ?",
					db_int(glance->run));
	g_clear_pointer(&sighting->step, g_free);
	sighting->is_over = !db_next(db, rows) || db_int_at(rows, 2);
	if (sighting->is_over)
		return;
	if (db_int_at(rows, 0) != glance->attempt || !sighting->began) {
		glance->attempt = db_int_at(rows, 0);
		g_array_set_size(glance->counted, 0);
		*sighting = (Sighting){ .began = db_int_at(rows, 3) };
	}
	sighting->is_waiting = db_int_at(rows, 1);
	sighting->step = g_strdup(db_text_at(rows, 4));
	sighting->total = db_int_at(rows, 5);
	sighting->input_ended = db_int_at(rows, 6);
	sighting->retrying = 0;
}

static void count_end(Glance *glance, const StatusRow *row, TaskState state)
{
	Sighting *sighting = &glance->sighting;
	bool is_old = glance->attempt > 1 && row->finished <= sighting->began;
	if (is_old && state != TASK_COMPLETED && row->earlier_run < 0)
		return;
	sighting->ended[is_old ? TASK_COMPLETED : state]++;
	sighting->inherited += is_old;
	if (glance->counted->len <= row->task)
		g_array_set_size(glance->counted, (guint)row->task + 1);
	glance->counted->data[row->task] = true;
}

static void take_row(Glance *glance, const StatusRow *row, StatusVisitor visit, void *context)
{
	Sighting *sighting = &glance->sighting;
	TaskState state = task_state_from_name(row->state);
	if (row->started >= sighting->began &&
	    (!sighting->tasks_began || row->started < sighting->tasks_began))
		sighting->tasks_began = row->started;
	if (task_state_is_final(state))
		count_end(glance, row, state);
	else if (state == TASK_SCHEDULED)
		sighting->retrying += row->attempt > 0 && row->started >= sighting->began;
	else
		visit(row, context);
}

static int64_t next_uncounted(const Glance *glance, int64_t task)
{
	const GArray *counted = glance->counted;
	if (task >= counted->len)
		return task;
	const char *found = memchr(counted->data + task, false, counted->len - (size_t)task);
	return found ? found - counted->data : (int64_t)counted->len;
}

/* Returns the task to go on from, or 0 after the last. */
static int64_t read_tasks(Glance *glance, int64_t from, StatusVisitor visit, void *context)
{
	Db *db = &glance->store->db;
	g_autoptr(Rows) rows = db_query(db, SQL_STATUS_ROWS " WHERE run_id = ? AND task >= ? ORDER BY task",
					db_int(glance->run), db_int(from));
	while (db_next(db, rows)) {
		StatusRow row = status_row_at(rows);
		int64_t wanted = next_uncounted(glance, row.task);
		if (wanted == row.task)
			take_row(glance, &row, visit, context);
		else if (wanted > row.task + ROWS_PER_SEEK)
			return wanted;
	}
	return 0;
}

const Sighting *glance_take(Glance *glance, StatusVisitor visit, void *context, GError **error)
{
	Db *db = &glance->store->db;
	if (!ending_recover(glance->store, error))
		return NULL;
	db_begin(db, DB_READ);
	read_run(glance);
	for (int64_t from = 1; from && !glance->sighting.is_over;)
		from = read_tasks(glance, from, visit, context);
	return db_commit(db, error) ? &glance->sighting : NULL;
}
