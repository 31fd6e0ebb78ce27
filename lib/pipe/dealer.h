/* Reads a stream and deals its rows to the chutes, on a thread of its own. */
#pragma once

#include "pipe/chutes.h"
#include "pipe/head.h"

typedef struct Dealer Dealer;

/* Borrows the chutes, of which there are `count`. `path` is NULL for standard input. The new thread has the
 * caller's signal mask. */
Dealer *dealer_start(const Layout *layout, const char *path, Chutes *chutes, uint32_t count, GError **error);

typedef struct {
	const GError
		*error; /* the dealer's, or NULL if the whole input was dealt and the chutes are finished */
	int64_t rows_above; /* see Head */
} DealerOutcome;

/* NULL while it is at work. Its end is announced as news of the chutes. */
const DealerOutcome *dealer_outcome(const Dealer *dealer);

/* Interrupts it, and waits for its thread. Accepts NULL. */
void dealer_free(Dealer *dealer);
