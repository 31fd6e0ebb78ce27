/* The copy of its submitter's environment that a job has while it waits. It is a file of its own, for its
 * owner alone, because what is deleted from a database can still be read there. */
#pragma once

#include "store/store.h"

#include <sched.h>
#include <sys/resource.h>
#include <sys/types.h>

/* What a process passes on to its children, besides its variables. See background/standing.h. */
typedef struct {
	int64_t seat;
	mode_t mask;
	int nice;
	cpu_set_t cpus;
	struct rlimit limits[RLIM_NLIMITS];
} Standing;

/* Puts it on disk, with the caller's variables. */
bool environment_keep(const Store *store, int64_t run, const Standing *standing, GError **error);

/* The variables, for g_strfreev. */
char **environment_read(const Store *store, int64_t run, Standing *standing, GError **error);
