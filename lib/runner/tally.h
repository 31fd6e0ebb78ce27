/* One attempt's messages and counters, on their way to the journal. For this folder only. */
#pragma once

#include "executor/report.h"
#include "settings/options.h"
#include "store/journal.h"

/* The owner fills the first three fields, which are borrowed, and leaves the rest 0. */
typedef struct {
	Journal *journal;
	const Options *options;
	const Task *task;

	int64_t messages[SEVERITIES];
	char *first_error;
	GHashTable *counters;
} Tally;

void tally_message(Tally *tally, Severity severity, const char *text);
void tally_count(Tally *tally, const char *name, long double amount);

/* Stores the counters, and says how many messages were dropped. */
void tally_close(Tally *tally);
