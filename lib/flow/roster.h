/* A flow's manifest, all in memory and with its graph. */
#pragma once

#include "flow/dag.h"
#include "source/manifest.h"

typedef struct {
	GArray *entries; /* by the dag's node */
	Dag *dag;
	GStringChunk *records;
} Roster;

Roster *roster_new(void);
/* Accepts NULL. */
void roster_free(Roster *roster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Roster, roster_free)

/* Of a whole manifest of which nothing is taken, with its dag closed. */
Roster *roster_of_manifest(Manifest *manifest, GError **error);
/* Copies the next entry. Close the dag after the last. */
void roster_add(Roster *roster, const Entry *entry);
const Entry *roster_entry(const Roster *roster, guint task);

/* For each task, how long the longest path from its start takes, given past_durations or NULL. A task that
 * has never run counts as an average one. The caller frees it. */
double *roster_priorities(const Roster *roster, GHashTable *durations);
