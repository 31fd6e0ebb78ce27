#include "store/batch.h"

#include "base/strlist.h"
#include "source/manifest.h"

#include <string.h>

enum {
	/* Offset 0 holds no text, and so stands for NULL. */
	NO_TEXT = 0,
};

typedef struct {
	int64_t number;
	int thread;
	int attempt;
	TaskState state;
	int exit_code;
	int64_t started_at;
	int64_t ready_at;
	int64_t finished_at;
	int64_t progress_done;
	int64_t progress_total;
	int64_t earlier_run;
	int64_t earlier_task;
	int64_t saved_offset;
	int64_t saved_size;
	Pledge pledge;
	const char *node;
	size_t element;
	size_t cause;
} Row;

typedef struct {
	NoteKind kind;
	int64_t task;
	int thread;
	int attempt;
	size_t label;
	size_t bytes;
	size_t size;
	int64_t position;
} Note;

void batch_init(Batch *batch)
{
	*batch = (Batch){
		.rows = g_array_new(false, false, sizeof(Row)),
		.attempts = g_array_new(false, false, sizeof(Row)),
		.notes = g_array_new(false, false, sizeof(Note)),
		.texts = g_string_new("-"),
		.pages = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
	};
}

void batch_empty(Batch *batch)
{
	g_array_set_size(batch->rows, 0);
	g_array_set_size(batch->attempts, 0);
	g_array_set_size(batch->notes, 0);
	g_string_truncate(batch->texts, 1);
	g_ptr_array_set_size(batch->pages, 0);
	batch->has_completions = batch->has_pledges = batch->has_run = false;
}

void batch_clear(Batch *batch)
{
	g_array_unref(batch->rows);
	g_array_unref(batch->attempts);
	g_array_unref(batch->notes);
	g_string_free(batch->texts, true);
	g_ptr_array_unref(batch->pages);
}

size_t batch_size(const Batch *batch)
{
	return (batch->rows->len + batch->attempts->len) * sizeof(Row) + batch->notes->len * sizeof(Note) +
	       batch->texts->len - 1 + batch->pages->len + batch->has_run;
}

/* Ends the text that begins at `start`. Clients choke on a text column that is not UTF-8. */
static size_t end_text(GString *texts, size_t start)
{
	if (!g_utf8_validate(texts->str + start, -1, NULL)) {
		g_autofree char *valid = g_utf8_make_valid(texts->str + start, -1);
		g_string_append(g_string_truncate(texts, start), valid);
	}
	g_string_append_c(texts, '\0');
	return start;
}

static size_t add_text(GString *texts, const char *text)
{
	size_t start = texts->len;
	return text ? end_text(g_string_append(texts, text), start) : NO_TEXT;
}

static size_t add_element(GString *texts, const Task *task)
{
	size_t start = texts->len;
	if (task->count == 0)
		return NO_TEXT;
	records_describe(texts, task->records, task->size, task->count);
	return end_text(texts, start);
}

static Row row_of(const Task *task)
{
	bool done_earlier = task->state == TASK_SKIPPED;
	return (Row){
		.number = task->number,
		.thread = task->thread,
		.attempt = task->attempt,
		.state = task->state,
		.exit_code = task->exit_code,
		.started_at = task->started_at,
		.ready_at = task->ready_at,
		.finished_at = task_state_is_final(task->state) ? task->finished_at : 0,
		.progress_done = task->progress_done,
		.progress_total = task->progress_total,
		.earlier_run = done_earlier ? task->earlier.run : 0,
		.earlier_task = done_earlier ? task->earlier.task : 0,
		.saved_offset = task->saved.offset,
		.saved_size = task->saved.size,
		.pledge = task->state == TASK_COMPLETED ? PLEDGE_NONE : task->pledge,
		.node = task->node,
	};
}

void batch_add_attempt(Batch *batch, const Task *task, TaskState verdict)
{
	Row row = row_of(task);
	row.state = verdict;
	row.finished_at = task->finished_at;
	g_array_append_val(batch->attempts, row);
}

void batch_add_row(Batch *batch, const Task *task)
{
	Row row = row_of(task);
	row.element = add_element(batch->texts, task);
	row.cause = add_text(batch->texts, task->cause);
	g_array_append_val(batch->rows, row);
	batch->has_completions |= task->state == TASK_COMPLETED;
	batch->has_pledges |= row.pledge != PLEDGE_NONE;
}

void batch_add_note(Batch *batch, NoteKind kind, const Task *task, const char *label, const void *bytes,
		    size_t size, int64_t position)
{
	Note note = { .kind = kind,
		      .task = task->number,
		      .thread = task->thread,
		      .attempt = task->attempt,
		      .size = size,
		      .position = position };
	note.label = add_text(batch->texts, label);
	note.bytes = batch->texts->len;
	g_string_append_len(batch->texts, bytes, (gssize)size);
	if (kind == NOTE_MESSAGE)
		end_text(batch->texts, note.bytes);
	g_array_append_val(batch->notes, note);
}

static DbValue text_at(const Batch *batch, size_t offset)
{
	return db_text(offset == NO_TEXT ? NULL : batch->texts->str + offset);
}

static DbValue wall_time(int64_t monotonic, int64_t offset)
{
	return db_int_unless(monotonic ? (monotonic + offset) / G_TIME_SPAN_MILLISECOND : 0, 0);
}

/* A row with nothing in the columns past these is by far the commonest, and is written many to a statement.
 */
#define PLAIN_COLUMNS                                                                                        \
	"run_id, task, thread_id, element, attempt, state, exit_code, started, ready, finished,"             \
	" earlier_run, earlier_task, saved_offset, saved_size"
#define PLAIN_VALUES "(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
#define FOUR(values) values "," values "," values "," values

enum {
	PLAIN_WIDTH = 14,
	ALL_WIDTH = PLAIN_WIDTH + 5,
	PLAIN_AT_ONCE = 16,
};

static bool is_plain(const Row *row)
{
	return row->cause == NO_TEXT && !row->progress_total && !row->progress_done && !row->pledge &&
	       !row->node;
}

static void fill_plain(DbValue *value, const Batch *batch, const Row *row, int64_t run, int64_t clock_offset)
{
	*value++ = db_int(run);
	*value++ = db_int(row->number);
	*value++ = db_int_unless(row->thread, ANY_THREAD);
	*value++ = text_at(batch, row->element);
	*value++ = db_int(row->attempt);
	*value++ = db_text(task_state_name(row->state));
	*value++ = db_int_unless(row->exit_code, NO_EXIT_CODE);
	*value++ = wall_time(row->started_at, clock_offset);
	*value++ = wall_time(row->ready_at, clock_offset);
	*value++ = wall_time(row->finished_at, clock_offset);
	*value++ = db_int_unless(row->earlier_run, 0);
	*value++ = db_int_unless(row->earlier_task, 0);
	*value++ = db_int_unless(row->saved_offset, 0);
	*value = db_int_unless(row->saved_size, 0);
}

static void write_row(const Batch *batch, const Row *row, Db *db, int64_t run, int64_t clock_offset)
{
	DbValue values[1 + ALL_WIDTH] = {
		[1 + PLAIN_WIDTH] = text_at(batch, row->cause),
		db_int_unless(row->progress_done, row->progress_total ? -1 : 0),
		db_int_unless(row->progress_total, 0),
		db_int_unless(row->pledge, PLEDGE_NONE),
		db_text(row->node),
	};
	fill_plain(values + 1, batch, row, run, clock_offset);
	db_finish(db, db_start(db,
			       "INSERT OR REPLACE INTO tasks(" PLAIN_COLUMNS
			       ", cause, progress_done, progress_total, pledge,"
			       " node) VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
			       values));
}

/* Returns how many rows it wrote, from the first on. */
static guint write_rows(const Batch *batch, const Row *rows, guint count, Db *db, int64_t run,
			int64_t clock_offset)
{
	guint plain = 0;
	while (plain < MIN(count, PLAIN_AT_ONCE) && is_plain(&rows[plain]))
		plain++;
	if (plain < PLAIN_AT_ONCE) {
		write_row(batch, rows, db, run, clock_offset);
		return 1;
	}
	DbValue values[1 + PLAIN_AT_ONCE * PLAIN_WIDTH];
	for (size_t i = 0; i < PLAIN_AT_ONCE; i++)
		fill_plain(values + 1 + i * PLAIN_WIDTH, batch, &rows[i], run, clock_offset);
	db_finish(db,
		  db_start(db,
			   "INSERT OR REPLACE INTO tasks(" PLAIN_COLUMNS ") VALUES" FOUR(FOUR(PLAIN_VALUES)),
			   values));
	return PLAIN_AT_ONCE;
}

static void write_attempt(const Row *row, Db *db, int64_t run, int64_t clock_offset)
{
	db_run(db, "INSERT OR REPLACE INTO attempts VALUES(?, ?, ?, ?, ?, ?, ?, ?)", db_int(run),
	       db_int(row->number), db_int(row->attempt), db_int(row->thread),
	       db_text(task_state_name(row->state)), wall_time(row->started_at, clock_offset),
	       wall_time(row->ready_at, clock_offset), wall_time(row->finished_at, clock_offset));
}

static DbValue amount_at(const char *bytes)
{
	long double amount;
	memcpy(&amount, bytes, sizeof amount);
	if (amount >= INT64_MIN && amount <= INT64_MAX && amount == (int64_t)amount)
		return db_int((int64_t)amount);
	return (DbValue){ .type = SQLITE_FLOAT, .real = (double)amount };
}

static void write_note(const Batch *batch, const Note *note, Db *db, int64_t run)
{
	const char *bytes = batch->texts->str + note->bytes;
	DbValue label = text_at(batch, note->label);
	switch (note->kind) {
	case NOTE_MESSAGE:
		db_run(db, "INSERT INTO message VALUES(?, ?, ?, ?, ?, ?)", db_int(run), db_int(note->task),
		       db_int_unless(note->thread, ANY_THREAD), label, db_text(bytes), db_int(note->attempt));
		break;
	case NOTE_COUNTER:
		db_run(db, "INSERT INTO counters VALUES(?, ?, ?, ?, ?)", db_int(run), db_int(note->task),
		       db_int(note->attempt), label, amount_at(bytes));
		break;
	case NOTE_TAIL:
	case NOTE_LOG:
		db_run(db, "INSERT INTO logs VALUES(?, ?, ?, ?, ?, ?, ?)", db_int(run), db_int(note->task),
		       db_int(note->attempt), label, db_int(note->position), db_int(note->kind == NOTE_TAIL),
		       db_blob(bytes, note->size));
		/* Only now, so that the new row has a higher id, by which a follower finds it. */
		if (note->kind == NOTE_TAIL)
			db_run(db,
			       "DELETE FROM logs WHERE run_id = ? AND task = ? AND attempt = ? AND stream = "
			       "? AND is_tail"
			       " AND rowid < last_insert_rowid()",
			       db_int(run), db_int(note->task), db_int(note->attempt), label);
		break;
	}
}

static void write_run(const Run *run, Db *db)
{
	g_autoptr(GString) fields = g_string_new(NULL);
	strlist_add_all(fields, run->fields);
	db_run(db,
	       "UPDATE runs SET fields = ?, fingerprint = ?, task_count = ?, input_ended = ?, steps_done = ? "
	       "WHERE id = ?",
	       run->fields ? db_blob(fields->str, fields->len) : db_text(NULL), db_text(run->fingerprint),
	       db_int(run->task_count), db_int(run->input_ended), db_int(run->steps_done), db_int(run->id));
}

void batch_write(const Batch *batch, Db *db, int64_t run)
{
	int64_t clock_offset = g_get_real_time() - g_get_monotonic_time();
	if (batch->has_run)
		write_run(&batch->run, db);
	for (guint i = 0; i < batch->pages->len; i++)
		db_run(db, "INSERT INTO pages VALUES(?, ?)", db_int(run),
		       db_bytes(g_ptr_array_index(batch->pages, i)));
	for (guint i = 0; i < batch->rows->len;)
		i += write_rows(batch, &g_array_index(batch->rows, Row, i), batch->rows->len - i, db, run,
				clock_offset);
	for (guint i = 0; i < batch->attempts->len; i++)
		write_attempt(&g_array_index(batch->attempts, Row, i), db, run, clock_offset);
	for (guint i = 0; i < batch->notes->len; i++)
		write_note(batch, &g_array_index(batch->notes, Note, i), db, run);
}
