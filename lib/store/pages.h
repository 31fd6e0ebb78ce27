/* A manifest's pages in the state. A share is one entry however long it is, and SQLite takes no value of a
 * gigabyte, so a page may lie in several rows. */
#pragma once

#include "store/journal.h"

/* Takes the reference. */
void pages_store(Journal *journal, GBytes *page);

/* The rest is for this folder only. */
Rows *pages_query(Db *db, int64_t run);
/* NULL after the last. */
GBytes *pages_next(Db *db, Rows *rows);
