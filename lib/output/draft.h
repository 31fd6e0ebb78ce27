/* A task's --output-file while it is being written: under a hidden name in the same folder, which the
 * scratch folder has adopted, so that a crash leaves nothing behind. One thread at a time. */
#pragma once

#include "output/spool.h"

enum {
	/* The threads that drafts_sync starts at most, each with a descriptor. */
	DRAFT_HELPERS = 7,
};

typedef struct Draft Draft;

/* Makes the folders too. Loop thread only. */
Draft *draft_new(const char *path, Scratch *scratch, GError **error);
/* Deletes it, unless it was published. Accepts NULL. */
void draft_free(Draft *draft);

/* It is a SpoolVisitor, with the draft for its context. */
bool draft_append(void *draft, const char *bytes, size_t size, GError **error);
/* What was appended. It must be freed before the draft is used again. */
Spool *draft_contents(Draft *draft, GError **error);

/* Whether a file has been written under its name since it was begun. */
bool draft_is_overtaken(const Draft *draft);

/* Lets go of its descriptor while it waits. */
bool draft_rest(Draft *draft, GError **error);

/* The rest block. */

/* Puts them on disk side by side, which takes little longer than one. draft_publish reports any failure. */
void drafts_sync(const GPtrArray *drafts);
/* Puts it on disk if it is not, and then under its name. */
bool draft_publish(Draft *draft, GError **error);
/* Puts the names of those that were published on disk, as must be before their tasks count as completed. */
bool drafts_sync_names(const GPtrArray *drafts, GError **error);
