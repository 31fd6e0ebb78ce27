/* Deletes history. Runs under one name and --once key stand or fall together, as each relies on those
 * before it, and the latest of them speaks for all. */
#pragma once

#include "settings/options.h"
#include "store/runs.h"

typedef struct {
	bool dry_run;
	GArray *deleted; /* the ids, as int64_t; may be NULL */
	int64_t spared;  /* too old to keep, but unfinished */
} Pruning;

/* The names that have runs, each spelled once, with NULL for the runs that have none. */
GPtrArray *prune_names(Store *store, GError **error);

/* Deletes the runs of this name, or with NULL those of none, that `keep` does not cover. It spares those
 * that are under way or left work unfinished. */
bool prune_old(Store *store, const char *name, Keep keep, Pruning *pruning, GError **error);

/* Deletes this run, even if it left work unfinished. If it is under way, that is an ERROR_BUSY. */
bool prune_run(Store *store, const Run *run, Pruning *pruning, GError **error);
