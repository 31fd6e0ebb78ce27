/* Looking out for an event for some microseconds before going to sleep, which is quicker than having a CPU
 * woken for it. Needs only the C library. */
#pragma once

#include "keeper/basics.h"

#include <poll.h>
#include <sched.h>
#include <stdbool.h>

enum {
	VIGIL_US = 50,
	VIGIL_LONGEST_REST = 1024,
};

/* Starts as zeros. */
typedef struct {
	int rest;      /* how many waits go without a vigil after one in vain */
	int rest_left; /* of those */
} Vigil;

/* Returns whether `look` found something. Vigils in vain get rare, as the CPU may be what the other side
 * lacks. */
static inline bool vigil_keep(Vigil *vigil, bool (*look)(void *context), void *context)
{
	if (vigil->rest_left > 0) {
		vigil->rest_left--;
		return false;
	}
	int64_t end = now_us() + VIGIL_US;
	bool found;
	bool in_time;
	do {
		found = look(context);
		in_time = now_us() < end;
	} while (!found && in_time);
	if (in_time)
		vigil->rest /= 2;
	else
		vigil->rest_left = vigil->rest =
			vigil->rest < VIGIL_LONGEST_REST ? vigil->rest * 2 + 1 : vigil->rest;
	return found;
}

typedef struct {
	struct pollfd *watches;
	nfds_t count;
} VigilWatches;

static inline bool vigil_give_way_and_look(void *context)
{
	const VigilWatches *all = context;
	sched_yield();
	return poll(all->watches, all->count, 0) > 0;
}

/* For one who waits for main, which may need this very CPU to answer. */
static inline bool vigil_poll(Vigil *vigil, struct pollfd *watches, nfds_t count)
{
	return vigil_keep(vigil, vigil_give_way_and_look, &(VigilWatches){ watches, count });
}
