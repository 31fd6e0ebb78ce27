/* Matches what users type against the names that partrun knows. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Equal, but for ASCII letter case, and `_` or a space for `-`. */
bool spelling_matches(const char *typed, const char *name);

/* Start from { .typed = WORD }, offer every known name, then read `nearest`: NULL if none is close. */
typedef struct {
	const char *typed;
	const char *nearest;
	size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *name);
