/* What a journal writes in one commit. For this folder only. */
#pragma once

#include "store/journal.h"

typedef struct {
	GArray *rows;
	GArray *attempts;
	GArray *notes;
	GString *texts; /* what rows and notes point into, by offset */
	GPtrArray *pages;
	bool has_completions;
	bool has_pledges;

	bool has_run;
	Run run; /* a shallow copy */
} Batch;

typedef enum {
	NOTE_MESSAGE, /* labelled with its severity */
	NOTE_COUNTER, /* labelled with its name */
	NOTE_LOG,     /* labelled with its stream */
	NOTE_TAIL,    /* likewise, and in place of the last one */
} NoteKind;

void batch_init(Batch *batch);
void batch_empty(Batch *batch);
void batch_clear(Batch *batch);

/* Its memory, in bytes: 0 if there is nothing to write. */
size_t batch_size(const Batch *batch);

void batch_add_row(Batch *batch, const Task *task);
/* The task's latest attempt, which has failed in this state. */
void batch_add_attempt(Batch *batch, const Task *task, TaskState verdict);
/* A counter's bytes are a long double. `position` is where a log's bytes stand in their stream. */
void batch_add_note(Batch *batch, NoteKind kind, const Task *task, const char *label, const void *bytes,
		    size_t size, int64_t position);

/* Within a transaction. */
void batch_write(const Batch *batch, Db *db, int64_t run);
