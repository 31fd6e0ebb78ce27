/* A line of --jsonl: `element`, `status`, for a failed task `error`, and `body`. A body that is not text
 * is null there, and is in `body_base64`. */
#pragma once

#include "engine/task.h"
#include "output/spool.h"

/* All that comes before the body. The caller frees it. */
char *jsonl_head(const Task *task);

/* Passes on the whole line, in pieces. `body` may be NULL. Any thread. */
bool jsonl_read(const char *head, const Spool *body, SpoolVisitor visit, void *context, GError **error);
