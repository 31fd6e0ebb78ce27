/* What srun is told, so that each keeper gets a place of its own: a job, or inside an allocation a step. */
#pragma once

#include <glib.h>

typedef struct Placement Placement;

/* `options` are the user's, for srun. `environment` tells of an allocation. */
Placement *placement_new(const GPtrArray *options, char **environment);
/* Accepts NULL. */
void placement_free(Placement *placement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Placement, placement_free)

/* Appends the options for one more keeper, each ending in a NUL. */
void placement_append(Placement *placement, const char *job_name, GString *words);
