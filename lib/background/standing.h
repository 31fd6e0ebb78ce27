/* A job that waited is to run as if its submitter had started it. Some of that its own process can set. The
 * rest, such as a hard limit or a better nice value, can only be inherited: so submitters who differ in those
 * have different seats, and each seat has its own dispatcher. */
#pragma once

#include "store/environment.h"

/* Set in a task and in all that it starts. */
#define TASK_MARK "PARTRUN_RUN"

enum {
	/* Added to the seat of a dispatcher that descends from a task. The task's stop would take along every
	 * job that it started, so it gives way to the one from outside. */
	SEAT_IN_TASK = 1,
};

/* The caller's, without SEAT_IN_TASK. */
int64_t standing_seat(void);

/* The caller's, before it has started any thread. `descriptors` is the soft limit that it began with. */
Standing standing_get(uint64_t descriptors);
/* Takes on as much of it as the caller may, but leaves the soft limit on descriptors as high as can be.
 * Returns that for its tasks. */
uint64_t standing_adopt(const Standing *standing);
