#include "store/journal.h"

#include "loop/shuttle.h"
#include "store/batch.h"

#include <string.h>
#include <unistd.h>

enum {
	COMMIT_INTERVAL_US = 10000,
	TAIL_INTERVAL_US = 200000,
	BACKLOG_LIMIT = 1024 * 1024,
};

typedef struct {
	int64_t task;
	TaskState state;
} Request;

struct Journal {
	Loop *loop;
	Store *store;
	const Run *run;
	const JournalEvents *events;
	void *context;
	Shuttle *shuttle;
	int64_t poll_interval_us;
	Timer poll;
	GQueue touched; /* of tasks */
	GQueue tails;
	Timer tails_due;
	Batch open;
	int depends_on;
	bool broken;
	bool is_ending;

	/* The shuttle's load. */
	Batch loaded;
	int sync_first;
	bool has_deeds; /* the run is known to have completed or pledged something */
	int64_t loaded_at;
	int64_t last_request;
	GArray *requests;
	GError *failure;
};

const char *severity_name(Severity severity)
{
	static const char *const names[SEVERITIES] = { "info", "warning", "error" };
	return names[severity];
}

static void write_down(Journal *journal, Task *task)
{
	if (task->unrecorded.data)
		g_queue_unlink(&journal->touched, &task->unrecorded);
	task->unrecorded.data = NULL;
	batch_add_row(&journal->open, task);
}

static void load(void *context)
{
	Journal *journal = context;
	while (journal->touched.head)
		write_down(journal, journal->touched.head->data);
	journal->open.run = *journal->run;
	if (journal->broken)
		batch_empty(&journal->open);

	Batch spare = journal->loaded;
	journal->loaded = journal->open;
	journal->open = spare;
	journal->sync_first = journal->loaded.has_completions ? journal->depends_on : -1;
	journal->loaded_at = g_get_monotonic_time();
}

static bool commit(Journal *journal, GError **error)
{
	Db *db = &journal->store->db;
	if (journal->sync_first >= 0 && fdatasync(journal->sync_first) < 0)
		return error_set_errno(error, ERROR_SYSTEM, "cannot save output in %s",
				       journal->store->folder);
	/* Only a completion or a pledge, if it were lost with the machine, would make work run twice. */
	const Batch *batch = &journal->loaded;
	bool has_deeds = batch->has_completions || batch->has_pledges;
	db_begin(db, has_deeds && !journal->is_ending ? DB_DURABLE : DB_WRITE);
	batch_write(batch, db, journal->run->id);
	if (has_deeds && journal->run->once_key && !journal->has_deeds)
		db_run(db, "UPDATE runs SET has_deeds = 1 WHERE id = ?", db_int(journal->run->id));
	journal->has_deeds |= has_deeds;
	return db_commit(db, error);
}

static void read_requests(Journal *journal)
{
	Db *db = &journal->store->db;
	g_autoptr(Rows) rows = db_query(
		db, "SELECT rowid, task, state = 'running' FROM requests WHERE rowid > ? AND run_id = ?",
		db_int(journal->last_request), db_int(journal->run->id));
	while (db_next(db, rows)) {
		Request request = { db_int_at(rows, 1), db_int_at(rows, 2) ? TASK_RUNNING : TASK_CANCELLED };
		g_array_append_val(journal->requests, request);
		journal->last_request = db_int_at(rows, 0);
	}
}

static void work(void *context)
{
	Journal *journal = context;
	if (batch_size(&journal->loaded) > 0 && !commit(journal, &journal->failure))
		return;
	read_requests(journal);
	db_check(&journal->store->db, &journal->failure);
}

static void unload(void *context)
{
	Journal *journal = context;
	batch_empty(&journal->loaded);
	loop_schedule(journal->loop, &journal->poll, journal->loaded_at + journal->poll_interval_us);
	for (guint i = 0; i < journal->requests->len; i++) {
		const Request *request = &g_array_index(journal->requests, Request, i);
		journal->events->request(journal->context, request->task, request->state);
	}
	g_array_set_size(journal->requests, 0);

	g_autoptr(GError) failure = g_steal_pointer(&journal->failure);
	if (failure && !journal->broken) {
		journal->broken = true;
		journal->events->failed(journal->context, failure);
	}
	journal->events->polled(journal->context, journal->loaded_at);
}

static void poll_due(void *journal)
{
	journal_poll(journal);
}

static void store_tails(void *context)
{
	Journal *journal = context;
	while (journal->tails.head)
		journal_end_tail(journal, journal->tails.head->data);
}

Journal *journal_new(Loop *loop, Store *store, const Run *run, int64_t poll_interval_us,
		     const JournalEvents *events, void *context, GError **error)
{
	static const ShuttleRoute route = { load, work, unload, COMMIT_INTERVAL_US };
	Journal *journal = g_new(Journal, 1);
	*journal = (Journal){
		.loop = loop,
		.store = store,
		.run = run,
		.events = events,
		.context = context,
		.shuttle = shuttle_new(loop, &route, journal, error),
		.poll_interval_us = poll_interval_us,
		.poll = { .fire = poll_due, .context = journal },
		.tails_due = { .fire = store_tails, .context = journal },
		.depends_on = -1,
		.requests = g_array_new(false, false, sizeof(Request)),
	};
	store->written.run = run->id;
	batch_init(&journal->open);
	batch_init(&journal->loaded);
	if (!journal->shuttle)
		g_clear_pointer(&journal, journal_free);
	return journal;
}

void journal_free(Journal *journal)
{
	if (!journal)
		return;
	if (journal->shuttle)
		shuttle_wait(journal->shuttle);
	shuttle_free(journal->shuttle);
	loop_schedule(journal->loop, &journal->poll, NEVER);
	loop_schedule(journal->loop, &journal->tails_due, NEVER);
	batch_clear(&journal->open);
	batch_clear(&journal->loaded);
	g_array_unref(journal->requests);
	g_free(journal);
}

static void request_commit(Journal *journal)
{
	(journal_is_full(journal) ? shuttle_hurry : shuttle_request)(journal->shuttle);
}

void journal_touch(Journal *journal, Task *task)
{
	if (task->unrecorded.data)
		return;
	task->unrecorded.data = task;
	g_queue_push_tail_link(&journal->touched, &task->unrecorded);
	request_commit(journal);
}

void journal_finish(Journal *journal, Task *task)
{
	journal->store->written.completions += task->state == TASK_COMPLETED;
	journal->store->written.done_earlier += task->state == TASK_SKIPPED && task->earlier.run;
	write_down(journal, task);
	request_commit(journal);
}

void journal_message(Journal *journal, const Task *task, Severity severity, const char *text)
{
	batch_add_note(&journal->open, NOTE_MESSAGE, task, severity_name(severity), text, strlen(text), 0);
	request_commit(journal);
}

void journal_counter(Journal *journal, const Task *task, const char *name, long double amount)
{
	batch_add_note(&journal->open, NOTE_COUNTER, task, name, &amount, sizeof amount, 0);
	request_commit(journal);
}

void journal_failed_attempt(Journal *journal, const Task *task, TaskState verdict)
{
	batch_add_attempt(&journal->open, task, verdict);
	request_commit(journal);
}

static void add_piece(Journal *journal, NoteKind kind, const LogPiece *piece)
{
	batch_add_note(&journal->open, kind, piece->task, piece->stream, piece->bytes, piece->size,
		       piece->position);
	request_commit(journal);
}

void journal_log(Journal *journal, const LogPiece *piece)
{
	add_piece(journal, NOTE_LOG, piece);
}

void journal_touch_tail(Journal *journal, LogTail *tail)
{
	if (tail->unrecorded.data)
		return;
	if (!journal->tails.head)
		loop_schedule(journal->loop, &journal->tails_due, loop_now(journal->loop) + TAIL_INTERVAL_US);
	tail->unrecorded.data = tail;
	g_queue_push_tail_link(&journal->tails, &tail->unrecorded);
}

void journal_end_tail(Journal *journal, LogTail *tail)
{
	if (!tail->unrecorded.data)
		return;
	g_queue_unlink(&journal->tails, &tail->unrecorded);
	tail->unrecorded.data = NULL;
	add_piece(journal, NOTE_TAIL, &tail->piece);
}

void journal_page(Journal *journal, GBytes *page)
{
	g_ptr_array_add(journal->open.pages, page);
	request_commit(journal);
}

void journal_touch_run(Journal *journal)
{
	journal->open.has_run = true;
	request_commit(journal);
}

void journal_depend_on(Journal *journal, int fd)
{
	journal->depends_on = fd;
}

void journal_poll(Journal *journal)
{
	shuttle_hurry(journal->shuttle);
}

bool journal_is_full(const Journal *journal)
{
	return batch_size(&journal->open) > BACKLOG_LIMIT;
}

bool journal_flush_last(Journal *journal)
{
	shuttle_wait(journal->shuttle);
	journal->is_ending = true;
	return journal_flush(journal);
}

bool journal_flush(Journal *journal)
{
	shuttle_run_now(journal->shuttle);
	return !journal->broken;
}
