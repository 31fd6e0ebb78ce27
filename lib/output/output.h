/* A run's standard output and standard error, and the order in which its tasks reach them. Loop thread only.
 */
#pragma once

#include "output/sink.h"
#include "settings/options.h"

typedef struct {
	const Options *options;
	Scratch *scratch;
	SpoolSpace *space;
	Archive *archive; /* under --once */
	Sink *data;
	Sink *errors; /* the same sink if both lead to one place, so that nothing cuts into a task's bytes */
	Pane *pane;   /* NULL if there is to be no live display; its frames go to `errors` */

	/* Private. */
	const SinkEvents *events;
	void *context;
	GHashTable *held;    /* parcels by task number, under --keep-order */
	GByteArray *settled; /* a bit for each task that has had its say */
	int64_t next;
	int64_t minded; /* see output_mind_unended */
	char line_end;
	Parcel *last;
} Output;

/* Takes the archive, and borrows the rest. A failure of standard error alone is no event: all that goes
 * there is logged too. */
Output *output_new(Loop *loop, const Options *options, Scratch *scratch, Archive *archive,
		   const SinkEvents *events, void *context, GError **error);
/* It must be idle. Accepts NULL. */
void output_free(Output *output);

/* What is put before each of the task's lines of data, or NULL. The caller frees it. */
char *output_tag(const Output *output, const Task *task);

/* Takes a task's parcel, and delivers it in its turn. A `done` follows, as it does for a replay. */
void output_deliver(Output *output, Parcel *parcel);
/* Delivers what --once kept of task->earlier: at `path` if that is given and the file is no longer there. */
void output_replay(Output *output, Task *task, const char *path);
/* The task has ended without delivering. Under --jsonl it gets its record all the same. */
void output_failure(Output *output, Task *task);
/* The task of this number has nothing, or nothing more, to deliver. */
void output_pass(Output *output, int64_t number);
/* If that task's output has no last line end, it is to come after all others, which would run on in its line.
 */
void output_mind_unended(Output *output, int64_t number, char line_end);
/* No further task will deliver: sends all that waits, for its turn or for company. */
void output_release(Output *output);

/* A line of partrun's own on standard error. */
void output_remark(Output *output, const char *text);

bool output_is_idle(const Output *output);
/* Whether so much waits for a reader that nothing new should start. */
bool output_is_full(const Output *output);
/* Whether so many lines wait that no more should be read, given whether reading is paused now. */
bool output_is_flooded(const Output *output, bool paused);

/* Gives up on each reader that has taken nothing since the last call, or on any that is behind at all. */
void output_drop_readers(Output *output, bool only_if_stuck);
