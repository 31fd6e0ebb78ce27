/* A job that waited is to run as if its submitter had started it. Some of that its own process can set. The
 * rest, such as a hard limit or a better nice value, can only be inherited: so submitters who differ in those
 * have different seats, and each seat has its own dispatcher. */
#pragma once

#include "store/environment.h"

/* A task's stop takes along a dispatcher that descends from it, and every job which that has started. So a
 * seat comes in three, from the safest down. */
typedef enum {
	SEAT_OUTSIDE,
	SEAT_AFTER_TASK, /* its task has ended well, but the whole run may be some other run's task */
	SEAT_IN_TASK,    /* one for each task that is under way */
	SEAT_KINDS,
} SeatKind;

/* The caller's, outside. */
int64_t standing_seat(void);
SeatKind standing_seat_kind(void);
/* The seat of that kind for a process with these variables. */
int64_t standing_seat_as(SeatKind kind, int64_t outside, char **environment);

/* The caller's, before it has started any thread. `descriptors` is the soft limit that it began with. */
Standing standing_get(uint64_t descriptors);
/* Takes on as much of it as the caller may, but leaves the soft limit on descriptors as high as can be.
 * Returns that for its tasks. */
uint64_t standing_adopt(const Standing *standing);
