/* The copy of its submitter's environment that a job has while it waits. It is a file of its own, for its
 * owner alone, because what is deleted from a database can still be read there. */
#pragma once

#include "store/store.h"

#include <sys/types.h>

/* Puts the caller's variables and umask on disk. */
bool environment_keep(const Store *store, int64_t run, GError **error);

/* The variables, for g_strfreev. */
char **environment_read(const Store *store, int64_t run, mode_t *mask, GError **error);
