/* The output that --once keeps: a file for each run, to which its tasks' output is appended. */
#pragma once

#include "engine/task.h"
#include "output/spool.h"
#include "store/store.h"

typedef struct Archive Archive;

/* Opens the file of this run, and borrows the store to find those of others. */
Archive *archive_open(const Store *store, int64_t run, GError **error);
/* Accepts NULL. */
void archive_close(Archive *archive);

/* This run's file. */
int archive_fd(const Archive *archive);

/* For the one thread that delivers. The second is a SpoolVisitor, with the archive for its context. */
int64_t archive_size(const Archive *archive);
bool archive_append(void *archive, const char *bytes, size_t size, GError **error);

/* An earlier task's output, which must be freed before the archive is closed. Loop thread only. */
Spool *archive_find(Archive *archive, const Receipt *receipt, GError **error);
