/* What srun is told, so that each keeper gets a place of its own: a job, or inside an allocation a step. */
#pragma once

#include "base/error.h"

typedef struct Placement Placement;

/* `options` are the user's, for srun. One that would cut a keeper off from main is an ERROR_INPUT.
 * `environment` tells of an allocation. */
Placement *placement_new(const GPtrArray *options, char **environment, GError **error);
/* Accepts NULL. */
void placement_free(Placement *placement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Placement, placement_free)

/* Appends the options for one more keeper, each ending in a NUL. */
void placement_append(Placement *placement, const char *job_name, GString *words);
