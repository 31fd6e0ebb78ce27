/* Finds an error that a SQLite client has inserted for a task, in time to hold back the task's output. It has
 * a connection of its own, on which it only reads, so it waits for nobody and may be used beside a journal.
 */
#pragma once

#include "store/store.h"

typedef struct Lookout Lookout;

Lookout *lookout_open(const Store *store, GError **error);
/* Accepts NULL. Call it before store_close, as only the last connection tidies up. */
void lookout_close(Lookout *lookout);

/* The text of the first, for the caller to free. NULL with no error if there is none. */
char *lookout_find_error(Lookout *lookout, int64_t run, int64_t task, GError **error);
