/* Makes a task for each member of a task's MDX set, or for each combination if it has several. */
#pragma once

#include "flow/flow.h"

typedef struct Expansion Expansion;

typedef struct {
	/* The members' names, in an array that frees them. It is asked once for each instance and set. */
	GPtrArray *(*list)(const char *instance, const char *mdx, void *context, GError **error);
	/* What it is handed is valid during the call. */
	bool (*take)(const Definition *task, void *context, GError **error);
	void *context;
} ExpansionSetup;

Expansion *expansion_new(const ExpansionSetup *setup);
/* Accepts NULL. */
void expansion_free(Expansion *expansion);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Expansion, expansion_free)

/* Hands over the task itself if it has no set, and one of KIND_NOTHING if a set is empty. The last set
 * changes fastest. It refuses a task that would take the total past MOST_FLOW_TASKS before it makes any of
 * it. */
bool expansion_add(Expansion *expansion, const Definition *task, GError **error);
