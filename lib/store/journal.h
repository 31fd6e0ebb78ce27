/* A run's way into the store. What is noted here is written by a thread of its own, many changes to a
 * commit, so the loop never waits for the disk. The same thread polls for what others ask of the run.
 * While there is a journal, the store may be used directly only between journal_flush and the loop's next
 * turn. Loop thread only. */
#pragma once

#include "engine/task.h"
#include "loop/loop.h"
#include "store/runs.h"

typedef enum {
	SEVERITY_INFO,
	SEVERITY_WARNING,
	SEVERITY_ERROR,
	SEVERITIES,
} Severity;

const char *severity_name(Severity severity);

typedef struct {
	/* Someone set the task's state in the status table, to TASK_RUNNING or TASK_CANCELLED. */
	void (*request)(void *context, int64_t task, TaskState state);
	/* All that was asked before `as_of` has been passed on, and all that was noted is stored, or has
	 * failed. */
	void (*polled)(void *context, int64_t as_of);
	/* A commit failed. Nothing more will be written. */
	void (*failed)(void *context, const GError *error);
} JournalEvents;

typedef struct Journal Journal;

/* Borrows the store and the run. */
Journal *journal_new(Loop *loop, Store *store, const Run *run, int64_t poll_interval_us,
		     const JournalEvents *events, void *context, GError **error);
/* Drops what was not flushed. Accepts NULL. */
void journal_free(Journal *journal);

/* The task's row has changed. It is read when it is written, so the task must live until journal_finish. */
void journal_touch(Journal *journal, Task *task);
/* Notes the row as it is now, and lets go of the task. */
void journal_finish(Journal *journal, Task *task);

/* Each belongs to the task's latest attempt. */
void journal_message(Journal *journal, const Task *task, Severity severity, const char *text);
void journal_counter(Journal *journal, const Task *task, const char *name, long double amount);
void journal_failed_attempt(Journal *journal, const Task *task, TaskState verdict);

/* A piece of a stream of a task's latest attempt. All is borrowed. */
typedef struct {
	const Task *task;
	const char *stream;
	int64_t position;
	const char *bytes;
	size_t size;
} LogPiece;

void journal_log(Journal *journal, const LogPiece *piece);

/* The latest bytes of a stream that is past its cap. Its owner keeps `piece` true, and leaves the rest 0. */
typedef struct {
	LogPiece piece;
	GList unrecorded;
} LogTail;

/* The tail has changed. It is read a few times a second at most, so it must live until journal_end_tail. */
void journal_touch_tail(Journal *journal, LogTail *tail);
void journal_end_tail(Journal *journal, LogTail *tail);

/* A page of the manifest. Takes the reference. */
void journal_page(Journal *journal, GBytes *page);
/* The run's fields, fingerprint, task count, end of input or steps done have changed. */
void journal_touch_run(Journal *journal);
/* The file is to be on disk before any task is recorded as completed. It is borrowed. */
void journal_depend_on(Journal *journal, int fd);

/* Polls now rather than at the next interval. */
void journal_poll(Journal *journal);
/* Whether so much waits to be written that nothing new should start. */
bool journal_is_full(const Journal *journal);

/* Writes all, and polls, on the calling thread. Returns whether all that was ever noted is stored. */
bool journal_flush(Journal *journal);
/* The same, for when the commit that closes the run comes next, and puts this one on disk too. */
bool journal_flush_last(Journal *journal);
