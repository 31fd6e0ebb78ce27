/* Decides which of a flow's tasks is next. It does no I/O and reads no clock. Tasks are the dag's nodes. */
#pragma once

#include "flow/dag.h"

typedef struct Schedule Schedule;

typedef enum {
	TURN_RUN,
	TURN_SKIP, /* a task that it needs has not succeeded */
	TURN_DONE, /* it was completed before this schedule began */
} TurnKind;

typedef struct {
	TurnKind kind;
	guint task;
	/* To be skipped: the task that is the cause. Done: one that it waits for and that has only now
	 * succeeded, or else the task itself. */
	guint other;
} Turn;

/* Borrows all three. Of the tasks that are ready, that with the greatest priority is first, and then the
 * earliest. `priorities` and `done` have a value for each task, and may be NULL. */
Schedule *schedule_new(const Dag *dag, const double *priorities, const bool *done);
/* Accepts NULL. */
void schedule_free(Schedule *schedule);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Schedule, schedule_free)

/* Yields each task once, when all that it waits for have ended. One that is to run comes only if `may_run`,
 * and while its stage is below its limit. One that is skipped has ended with that. */
bool schedule_next(Schedule *schedule, bool may_run, Turn *turn);
/* For a task that was yielded. Only the first call for it counts. */
void schedule_end(Schedule *schedule, guint task, bool succeeded);

/* Whether every task has been yielded. */
bool schedule_is_spent(const Schedule *schedule);
