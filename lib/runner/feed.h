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
void feed_close(Feed *feed);

/* For a phase whose context is the feed. */
enum Supply feed_supply(Phase *phase);
