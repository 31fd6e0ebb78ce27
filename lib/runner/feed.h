/* Supplies a phase with the plan's tasks, a few at a time, and keeps a streamed list coming and stored. For
 * this folder only. */
#pragma once

#include "runner/phase.h"
#include "source/inlet.h"

typedef struct {
	Runner *runner;
	Batcher *batcher;
	Inlet *inlet;
} Feed;

/* Notes the plan's new pages, and what it has made of the run, in the journal. */
void feed_store_plan(Runner *runner);

bool feed_open(Feed *feed, Runner *runner, GError **error);

/* For a phase whose context is the feed. */
enum Supply feed_supply(Phase *phase);
void feed_close(Phase *phase);

/* The entry's task, with what a resume or --once knows of it. NULL if it is done already, or if it cannot
 * run, which has halted the phase. */
Task *feed_task(Runner *runner, const Entry *entry);
