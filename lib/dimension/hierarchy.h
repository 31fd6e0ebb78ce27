/* Parents and children, and the leaves that they come down to. */
#pragma once

#include "dimension/list.h"

typedef struct Hierarchy Hierarchy;

/* Starts with the elements of `list`, which it borrows. With `tm1_names`, names that differ only in case and
 * spaces mean one element; without, a parent that is spelled in such another way is refused. */
Hierarchy *hierarchy_new(const ElementList *list, bool tm1_names);
bool hierarchy_has(Hierarchy *hierarchy, const char *name);
/* Either name may be new. */
bool hierarchy_link(Hierarchy *hierarchy, const char *child, const char *parent, size_t line, GError **error);
/* A consolidated element is no leaf, even if it has no children. */
void hierarchy_declare(Hierarchy *hierarchy, const char *name, bool consolidated);

/* Clears `keep` for each row of the list that is no leaf, or is not below `under`, which may be NULL. If
 * `parent_cell` is not 0, that also goes for a row that puts a leaf below something else. Fails on a cycle.
 */
bool hierarchy_select(Hierarchy *hierarchy, const char *under, size_t parent_cell, bool *keep,
		      GError **error);

/* Accepts NULL. */
void hierarchy_free(Hierarchy *hierarchy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hierarchy, hierarchy_free)
