/* What the live display shows of a run at one moment, and the pace that it has seen so far. It does no I/O
 * and reads no clock. Times are microseconds, by any one clock. */
#pragma once

#include "engine/task.h"

enum {
	SCENE_INTERVAL_US = 250000,
};

/* An attempt that is under way. */
typedef struct {
	int thread;
	int attempt;
	int64_t started_at;
	int64_t done;
	int64_t total;       /* 0 if it has reported no progress */
	const char *phase;   /* a word for what it does other than running, or NULL; static */
	const char *element; /* may be NULL */
	const char *node;    /* may be NULL */
} Lane;

typedef struct {
	int64_t run;
	const char *name;
	bool has_shares; /* a task is a thread's whole work, so their ends tell nothing of the pace */

	/* Its owner fills these for each moment. */
	int64_t prelude_us; /* from `began_at` until the tasks began */
	int64_t total;
	bool is_open_ended;         /* more tasks may come */
	int64_t ended[TASK_STATES]; /* by final state */
	int64_t inherited;          /* those among the completed that were so before a resume */
	int64_t retrying;           /* that wait for another attempt */
	int64_t delivering;         /* that have done their work, and whose output waits for its turn */
	const char *remark;         /* on the run as a whole, or NULL; borrowed */

	/* scene_settle works these out. */
	int64_t began_at;
	int64_t now;
	int64_t over;    /* the sum of `ended` */
	double fraction; /* of the whole, with the delivering and what the lanes have reported */
	double rate; /* in a second: tasks, or with shares their reported progress; 0 if it is not known */
	int64_t left_us; /* -1 if it is not known */
	GArray *lanes;   /* the longest under way first */

	/* Private. */
	GStringChunk *texts;
	GArray *marks;
} Scene;

/* Borrows the name, which may be NULL. */
Scene *scene_new(int64_t run, const char *name, const char *verb);
/* Accepts NULL. */
void scene_free(Scene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scene, scene_free)

/* Begins a moment, with no lanes. */
void scene_clear(Scene *scene);
/* Copies the lane's texts. Of several on one thread, all but the latest count as delivering. */
void scene_add_lane(Scene *scene, Lane lane);
/* Ends the moment. `began_at` is when the run began, or its latest resume. */
void scene_settle(Scene *scene, int64_t began_at, int64_t now);

/* How far the lane says it is, from 0 to 1. */
double lane_fraction(const Lane *lane);
