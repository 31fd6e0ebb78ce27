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

/* Copies the next entry. It is an EntryVisitor that never fails. Close the dag after the last. */
bool roster_add(const Entry *entry, void *roster, GError **error);
const Entry *roster_entry(const Roster *roster, guint task);

/* For each task, how long the longest path from its start takes, given past_durations or NULL. A task that
 * has never run counts as an average one. The caller frees it. */
double *roster_priorities(const Roster *roster, GHashTable *durations);
