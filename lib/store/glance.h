/* Follows a run from another process. Each look reads only the rows that may have changed since the last. */
#pragma once

#include "store/views.h"

/* Times are as from store_now. */
typedef struct {
	bool is_waiting; /* a job that has not started */
	bool is_over;
	int64_t began;       /* the run, or its latest resume */
	int64_t tasks_began; /* the first start since then that was seen, or 0 */
	char *step;          /* the one that main is in, or NULL */
	int64_t total;
	bool input_ended;
	int64_t ended[TASK_STATES]; /* by final state; not those that a resume is still to run again */
	int64_t inherited;          /* those among the completed that were so before the resume */
	int64_t retrying;
} Sighting;

typedef struct Glance Glance;

/* Borrows the store. */
Glance *glance_new(Store *store, int64_t run);
/* Accepts NULL. */
void glance_free(Glance *glance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Glance, glance_free)

/* Visits the tasks that are under way, unless the run is over, as it is once its main has died. The result is
 * valid until the next call, and NULL after an error. */
const Sighting *glance_take(Glance *glance, StatusVisitor visit, void *context, GError **error);
