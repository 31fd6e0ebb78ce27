#include "settings/spelling.h"

#include <glib.h>
#include <string.h>

#define LONGEST 40

static int fold(char letter)
{
	return letter == '_' || letter == ' ' ? '-' : g_ascii_tolower(letter);
}

static size_t shared_prefix(const char *a, const char *b)
{
	size_t length = 0;
	while (a[length] && fold(a[length]) == fold(b[length]))
		length++;
	return length;
}

bool spelling_matches(const char *typed, const char *name)
{
	size_t length = shared_prefix(typed, name);
	return !typed[length] && !name[length];
}

/* Insertions, deletions, substitutions and swaps of neighbours. */
static size_t edit_distance(const char *a, size_t rows, const char *b, size_t columns)
{
	size_t cost[LONGEST + 1][LONGEST + 1] = { 0 };
	for (size_t i = 0; i <= rows; i++) {
		for (size_t j = 0; j <= columns; j++) {
			size_t best = i + j;
			if (i > 0 && j > 0)
				best = MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1,
					   cost[i - 1][j - 1] + (fold(a[i - 1]) != fold(b[j - 1])));
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				best = MIN(best, cost[i - 2][j - 2] + 1);
			cost[i][j] = best;
		}
	}
	return cost[rows][columns];
}

void suggestion_offer(Suggestion *suggestion, const char *name)
{
	size_t typed_length = strlen(suggestion->typed);
	size_t name_length = strlen(name);
	if (typed_length > LONGEST || name_length > LONGEST)
		return;
	size_t distance = edit_distance(suggestion->typed, typed_length, name, name_length);
	size_t shared = shared_prefix(suggestion->typed, name);
	if (shared >= 3 && shared == typed_length)
		distance = MIN(distance, 1);
	bool close = distance <= (typed_length + 1) / 3 || shared >= 4;
	if (close && (!suggestion->nearest || distance < suggestion->distance)) {
		suggestion->nearest = name;
		suggestion->distance = distance;
	}
}
