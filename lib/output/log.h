/* One stream of one attempt, as the state keeps it. Past the limit only its head and its tail stay. The head
 * is stored as it comes, and the tail now and then. Loop thread only. */
#pragma once

#include "output/spool.h"
#include "store/journal.h"

/* The owner fills the first four fields, which are borrowed, and leaves the rest 0. */
typedef struct {
	Journal *journal;
	const Task *task;
	const char *stream;
	int64_t limit; /* 0 for none */

	int64_t size;
	GString *latest; /* ends with the tail */
	LogTail tail;
} Log;

/* It is a SpoolVisitor, with the log for its context, and never fails. */
bool log_append(void *log, const char *bytes, size_t size, GError **error);
/* Logs a whole stream, of which it reads only what stays. What cannot be read is left out. Accepts NULL. */
void log_spool(Log *log, const Spool *spool);
/* Stores the tail. */
void log_close(Log *log);
