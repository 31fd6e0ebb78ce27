/* Reads a list from standard input while its first tasks already run, and only when asked to, so that an
 * endless one takes bounded memory. Loop thread only. */
#pragma once

#include "dimension/spec.h"
#include "loop/loop.h"
#include "source/batcher.h"

typedef struct Inlet Inlet;

/* Called after each read has gone into the batcher. After `ended`, or an error, nothing more is read. */
typedef void (*InletProgress)(void *context, bool ended, const GError *error);

/* Borrows the spec and the batcher. */
Inlet *inlet_new(Loop *loop, const DimensionSpec *spec, Batcher *batcher, InletProgress progress,
		 void *context, GError **error);
/* Starts a read, unless one is under way. */
void inlet_pull(Inlet *inlet);
/* Breaks off a read that is under way. Accepts NULL. */
void inlet_free(Inlet *inlet);
