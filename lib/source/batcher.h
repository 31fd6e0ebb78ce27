/* `each`: makes tasks of elements, up to a batch in each, in their order. What was done earlier under --once
 * goes into tasks of its own. */
#pragma once

#include "dimension/list.h"
#include "source/ledger.h"
#include "source/vault.h"

typedef struct Batcher Batcher;

/* Borrows all three. `ledger` and `vault` may be NULL. A vault needs a batch of 1. */
Batcher *batcher_new(Manifest *manifest, size_t batch, Ledger *ledger, Vault *vault);
/* Accepts NULL. */
void batcher_free(Batcher *batcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Batcher, batcher_free)

/* An element with no fields. It is an ElementSink, with the batcher for its context. */
void batcher_add(const char *element, size_t length, void *batcher);
/* Makes a task of a batch that is not full. */
void batcher_flush(Batcher *batcher);

/* Adds a whole list, and flushes. With `element_weights` it appends each task's sum of them, a double, to
 * `weights`. */
void batcher_add_list(Batcher *batcher, const ElementList *list, const double *element_weights,
		      GArray *weights);
