/* A task's --output-file while it is being written: under a hidden name in the same folder, which the
 * scratch folder has adopted, so that a crash leaves nothing behind. One thread at a time. */
#pragma once

#include "output/spool.h"

typedef struct Draft Draft;

/* Makes the folders too. Loop thread only. */
Draft *draft_new(const char *path, Scratch *scratch, GError **error);
/* Deletes it, unless it was published. Accepts NULL. */
void draft_free(Draft *draft);

/* It is a SpoolVisitor, with the draft for its context. */
bool draft_append(void *draft, const char *bytes, size_t size, GError **error);
/* What was appended. It must be freed before the draft is used again. */
Spool *draft_contents(Draft *draft, GError **error);

/* Lets go of its descriptor while it waits. */
bool draft_rest(Draft *draft, GError **error);
/* Puts it on disk, and then under its name. Blocks. */
bool draft_publish(Draft *draft, GError **error);
