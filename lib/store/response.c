#include "store/response.h"

#include "base/show.h"
#include "engine/task.h"
#include "store/counters.h"
#include "store/messages.h"
#include "store/schema.h"
#include "store/traffic.h"

#include <inttypes.h>
#include <string.h>

enum {
	FAILURES_SHOWN = 20,
	LAST_LINES = 5,
	LAST_BYTES = 2000,
	EQUAL_FAILURES_SHOWN = 5,
	FAILURES_LOOKED_AT = 10000,
};

typedef struct {
	int64_t by_state[TASK_STATES];
	int64_t done_earlier;
	bool has_timeouts;
	int64_t total;
} Census;

/* One pass, where GROUP BY would sort every row. */
static Census take_census(Store *store, const Run *run, bool has_errors, bool is_over)
{
	Db *db = &store->db;
	Census census = { .total = run->task_count };
	/* Nothing takes a completion back without an error to say so. */
	if (!has_errors && store_wrote_all_done(store, run->id, run->task_count)) {
		census.by_state[TASK_COMPLETED] = store->written.completions;
		census.by_state[TASK_SKIPPED] = census.done_earlier = store->written.done_earlier;
		return census;
	}
	int64_t completed =
		db_run(db, "SELECT count(*) FROM tasks WHERE run_id = ? AND task > 0 AND state = 'completed'",
		       db_int(run->id));
	census.by_state[TASK_COMPLETED] = completed;
	if (completed == run->task_count)
		return census;

	int64_t counted = completed;
	g_autoptr(Rows) rows = db_query(db,
					"SELECT state, earlier_run, exit_code FROM tasks WHERE run_id = ? "
					"AND task > 0 AND state != 'completed'",
					db_int(run->id));
	for (; db_next(db, rows); counted++) {
		TaskState state = task_state_from_name(db_text_at(rows, 0));
		census.by_state[state]++;
		census.has_timeouts |= task_state_is_timeout(state) ||
				       (state == TASK_UNKNOWN && db_int_at(rows, 2) == TIMEOUT_EXIT_CODE);
		census.done_earlier += db_int_at(rows, 1) != 0;
	}
	/* A task gets its row only when its turn is near. */
	census.by_state[is_over ? TASK_SKIPPED : TASK_SCHEDULED] += MAX(census.total - counted, 0);
	return census;
}

static json_t *count_by_state(const Census *census)
{
	json_t *tasks = json_object();
	for (TaskState state = 0; state < TASK_STATES; state++)
		if (census->by_state[state])
			json_object_set_new(tasks, task_state_name(state),
					    json_integer(census->by_state[state]));
	return tasks;
}

static char *summarise(const Census *census)
{
	GString *summary = g_string_new(NULL);
	g_string_printf(summary, "%" PRId64 " of %" PRId64 " task%s completed",
			census->by_state[TASK_COMPLETED], census->total, show_plural(census->total));
	if (census->done_earlier)
		g_string_append_printf(summary, ", %" PRId64 " done earlier", census->done_earlier);
	for (TaskState state = 0; state < TASK_STATES; state++) {
		int64_t count = census->by_state[state] - (state == TASK_SKIPPED ? census->done_earlier : 0);
		if (count && state != TASK_COMPLETED)
			g_string_append_printf(summary, ", %" PRId64 " %s", count, task_state_name(state));
	}
	return g_string_free(summary, false);
}

static json_t *last_lines(Db *db, int64_t run, int64_t task, int64_t attempt, const char *stream)
{
	g_autoptr(GString) tail = g_string_new(NULL);
	g_autoptr(Rows) rows =
		db_query(db,
			 "SELECT substr(bytes, -?1) FROM logs WHERE run_id = ?2 AND task = ?3 AND"
			 " attempt = ?4 AND stream = ?5 ORDER BY rowid DESC",
			 db_int(LAST_BYTES), db_int(run), db_int(task), db_int(attempt), db_text(stream));
	while (tail->len < LAST_BYTES && db_next(db, rows)) {
		const char *bytes = sqlite3_column_blob(rows, 0);
		g_string_prepend_len(tail, bytes, sqlite3_column_bytes(rows, 0));
	}

	json_t *lines = json_array();
	for (size_t end = tail->len; end > 0 && json_array_size(lines) < LAST_LINES;) {
		const char *before = memrchr(tail->str, '\n', end);
		size_t start = before ? (size_t)(before - tail->str) + 1 : 0;
		size_t length = end - start - (end > start && tail->str[end - 1] == '\r');
		if (length > 0)
			json_array_insert_new(lines, 0, json_from_bytes(tail->str + start, length));
		end = before ? start - 1 : 0;
	}
	return lines;
}

static json_t *number_at(Rows *rows, int column)
{
	return sqlite3_column_type(rows, column) == SQLITE_NULL ? json_null()
								: json_integer(db_int_at(rows, column));
}

/* Main's row stands for the step that failed, whose name is its element and its log's stream. */
static json_t *list_failures(Db *db, int64_t run, bool of_requests)
{
	g_autoptr(GHashTable) causes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	json_t *failures = json_array();
	g_autoptr(Rows) rows =
		db_query(db,
			 "SELECT task, thread_id, " SQL_BRIEF_ELEMENT ", attempt, state, exit_code, cause,"
			 " CASE WHEN ready IS NULL THEN 'initiation' ELSE 'execution' END FROM tasks"
			 " WHERE run_id = ? AND cause IS NOT NULL AND attempt > 0 AND (task = 0 OR state NOT "
			 "IN " SQL_OPEN_STATES ")"
			 " ORDER BY state = 'cancelled', task LIMIT ?",
			 db_int(run), db_int(of_requests ? FAILURES_LOOKED_AT : FAILURES_SHOWN));
	while (json_array_size(failures) < FAILURES_SHOWN && db_next(db, rows)) {
		size_t equal = GPOINTER_TO_SIZE(g_hash_table_lookup(causes, db_text_at(rows, 6))) + 1;
		g_hash_table_insert(causes, g_strdup(db_text_at(rows, 6)), GSIZE_TO_POINTER(equal));
		if (of_requests && equal > EQUAL_FAILURES_SHOWN)
			continue;
		int64_t task = db_int_at(rows, 0);
		const char *element = db_text_at(rows, 2);
		json_t *errors = last_lines(db, run, task, db_int_at(rows, 3),
					    !task         ? element
					    : of_requests ? "stdout"
							  : "stderr");
		json_array_append_new(failures,
				      json_pack("{so so so so so so so so so}", "task", number_at(rows, 0),
						"thread", number_at(rows, 1), "element",
						json_from_text(task ? element : NULL), "attempt",
						number_at(rows, 3), "state",
						json_from_text(task ? db_text_at(rows, 4) : "failed"),
						"phase", json_from_text(task ? db_text_at(rows, 7) : element),
						"exit_code", number_at(rows, 5), "cause",
						json_from_text(db_text_at(rows, 6)), "stderr", errors));
	}
	return failures;
}

typedef struct {
	const char *outcome;
	int exit_status;
} Verdict;

int exit_status_gravest(int first, int second)
{
	bool either_is_timeout = first == TIMEOUT_EXIT_CODE || second == TIMEOUT_EXIT_CODE;
	int lower = MIN(first, second);
	return either_is_timeout && lower > EXIT_FAILURE && lower < TIMEOUT_EXIT_CODE ? lower
										      : MAX(first, second);
}

static Verdict judge_tasks(const Run *run, const Census *census, const char *gravest)
{
	if (census->has_timeouts)
		return (Verdict){ "timeout", TIMEOUT_EXIT_CODE };
	if (census->by_state[TASK_COMPLETED] + census->done_earlier != census->total || !run->input_ended ||
	    g_strcmp0(gravest, "error") == 0)
		return (Verdict){ "failure", EXIT_FAILURE };
	return (Verdict){ g_strcmp0(gravest, "warning") == 0 ? "warning" : "success", EXIT_SUCCESS };
}

static Verdict judge(Verdict tasks, Stop stop)
{
	int failed = stop.exit_status ? stop.exit_status : MAX(tasks.exit_status, EXIT_FAILURE);
	switch (stop.reason) {
	case STOP_NONE:
		break;
	case STOP_ERROR:
		return (Verdict){ "failure", failed };
	case STOP_DEADLINE:
		return (Verdict){ "timeout", TIMEOUT_EXIT_CODE };
	case STOP_CANCELLED:
		return (Verdict){ "cancelled", failed };
	case STOP_INTERRUPTED:
		return (Verdict){ "interrupted", failed };
	case STOP_NOT_YET:
		return (Verdict){ "running", -1 };
	}
	return tasks;
}

static bool can_resume(const Run *run, const Census *census)
{
	bool has_rest = census->by_state[TASK_COMPLETED] + census->done_earlier < census->total;
	return !g_str_equal(run->verb, "pipe") && (!run->from_stream || run->input_ended || has_rest);
}

/* It names the state unless that is where any shell of this user would look. */
static json_t *resume_command(const Store *store, const Run *run)
{
	g_autofree char *usual = g_build_filename(g_get_home_dir(), ".local", "state", "partrun", NULL);
	g_autoptr(GString) command = g_string_new(NULL);
	g_string_printf(command, "partrun resume %" PRId64, run->id);
	if (strcmp(store->folder, usual) != 0)
		show_word(g_string_append(command, " --state "), store->folder);
	return json_from_text(command->str);
}

json_t *response_merge(Store *store, const Run *run, Stop stop, int64_t finished)
{
	Db *db = &store->db;
	bool over = stop.reason != STOP_NOT_YET;
	json_t *messages = messages_fold(db, run->id);
	const char *gravest = json_text_at(json_array_get(messages, 0), "severity");
	Census census = take_census(store, run, g_strcmp0(gravest, "error") == 0, over);
	Verdict verdict = judge(judge_tasks(run, &census, gravest), stop);
	g_autofree char *summary = summarise(&census);
	bool of_requests = g_str_equal(run->verb, "http");
	json_t *response = json_pack(
		"{sI so so ss so ss so so sf so sI so so so so}", "run", (json_int_t)run->id, "name",
		json_from_text(run->name), "verb", json_from_text(run->verb), "outcome",
		over || run->attempt ? verdict.outcome : "waiting", "exit_status",
		over ? json_integer(verdict.exit_status) : json_null(), "summary", summary, "started_at",
		json_from_time(run->started), "finished_at", json_from_time(over ? finished : 0), "seconds",
		(double)MAX(finished - run->started, 0) / 1000, "tasks", count_by_state(&census),
		"done_earlier", (json_int_t)census.done_earlier, "counters", counters_sum(db, run),
		"messages", messages, "failures",
		verdict.exit_status ? list_failures(db, run->id, of_requests) : json_array(), "resume",
		verdict.exit_status > 0 && can_resume(run, &census) ? resume_command(store, run)
								    : json_null());
	if (of_requests)
		traffic_describe(db, run->id, response);
	g_autoptr(json_t) details = run->details ? json_loads(run->details, 0, NULL) : NULL;
	json_object_update(response, details);
	return response;
}

static json_t *read_stored(Store *store, int64_t id)
{
	Db *db = &store->db;
	g_autoptr(Rows) rows =
		db_query(db, "SELECT json FROM runs WHERE id = ? AND json IS NOT NULL", db_int(id));
	if (!db_next(db, rows))
		return NULL;
	json_t *response = json_loads(db_text_at(rows, 0), 0, NULL);
	if (!json_text_at(response, "outcome"))
		error_set(&db->failure, ERROR_SYSTEM,
			  "the state in %s: run %" PRId64 "'s response is damaged", db->path, id);
	return response;
}

json_t *response_read(Store *store, int64_t id, GError **error)
{
	Db *db = &store->db;
	db_begin(db, DB_READ);
	g_autoptr(json_t) response = read_stored(store, id);
	g_autoptr(Run) run = response ? NULL : run_load_within(store, id);
	if (run)
		response = response_merge(store, run, (Stop){ .reason = STOP_NOT_YET }, store_now());
	return db_commit(db, error) ? g_steal_pointer(&response) : NULL;
}
