/* Deals a list's elements to the working threads. */
#pragma once

#include "dimension/list.h"

#include <stdint.h>

typedef enum {
	ALLOCATE_ROUND_ROBIN,
	ALLOCATE_BLOCK,
	ALLOCATE_HASH,
	ALLOCATE_BALANCED,
	ALLOCATE_SELF, /* there is no list, so nothing to deal */
} AllocationRule;

typedef struct {
	const uint32_t *members; /* indexes into the list, ascending */
	size_t count;
	double weight; /* the sum of its members' weights; its count, without --weight */
} Share;

typedef struct {
	Share *shares; /* by share index; some may be empty */
	size_t count;
	uint32_t *members; /* what the shares point into */
} Allocation;

/* `by` and `weight` name attributes, or are NULL. The rule is not `self`, and `balanced` has a weight. */
Allocation *allocation_new(const ElementList *list, size_t workers, AllocationRule rule, const char *by,
			   const char *weight, GError **error);

/* Accepts NULL. */
void allocation_free(Allocation *allocation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Allocation, allocation_free)
