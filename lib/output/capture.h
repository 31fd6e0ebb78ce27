/* What one attempt writes. Its errors are logged and passed on in labelled lines. Its data is held until the
 * attempt is known to be good. Loop thread only. */
#pragma once

#include "executor/executor.h"
#include "output/log.h"
#include "output/output.h"

/* Bytes that go out in whole lines as they come. */
typedef struct {
	Spool *unfinished;
	bool begun;
} Lines;

/* Private. */
typedef struct {
	Output *output;
	Task *task;
	const char *step;
	Log log;
	Lines errors;
	Lines live;
	Spool *held;
	Draft *draft;
} Capture;

/* `step`, which is borrowed, names the log and the label of one of main's steps. NULL for a task. */
void capture_init(Capture *capture, Output *output, Journal *journal, Task *task, const char *step);
/* Sends the data to this file instead. */
bool capture_into_file(Capture *capture, const char *path, GError **error);

bool capture_write(Capture *capture, Stream stream, const char *bytes, size_t size, GError **error);
/* Whether capture_deliver would have anything to print or to put in place. */
bool capture_holds_data(const Capture *capture);

/* Exactly one of these ends it. The first leads to the output's `done`. The second puts the data in the log.
 */
void capture_deliver(Capture *capture);
void capture_discard(Capture *capture);
