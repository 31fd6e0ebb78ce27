/* How a run went: its stints in order, on a clock that starts at 0 and stands still in long pauses. */
#pragma once

#include "store/timeline.h"

/* A stretch in which no task ran, and that the clock leaves out. */
typedef struct {
	int64_t at_ms;
	int64_t length_ms;
	int64_t until; /* as from store_now */
	bool is_resume;
} Pause;

typedef struct {
	int thread;
	int64_t stints;
	int64_t busy_ms;
	int64_t finished_ms;
} ThreadLoad;

enum {
	MOST_PAUSES = 6,
};

typedef struct {
	GPtrArray *stints;  /* by start */
	GPtrArray *tasks;   /* each task's last stint, by the start of its first */
	GPtrArray *longest; /* the same, by task_total_ms, the longest first */
	GArray *loads;      /* of the threads that had work, by thread */
	GArray *pauses;     /* by time */

	int64_t length_ms; /* of the whole run */
	int64_t span_ms;   /* from the first task's start to the last one's end */

	/* Summed over the threads. The second and third are separate parts of the first. */
	int64_t busy_ms;
	int64_t initiation_ms;
	int64_t lost_ms; /* in attempts that ended other than completed */
	int64_t tail_ms; /* idle between a thread's last task and the run's */
	int64_t retries;
} Course;

/* Puts the timeline's stints on the course's clock, and borrows them. */
Course *course_new(Timeline *timeline);
void course_free(Course *course);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Course, course_free)

/* Where the thread, which must have had work, stands among the loads. */
guint course_place(const Course *course, int thread);

/* Whether it has ended, and not as completed. */
bool stint_is_lost(const Stint *stint);

/* Each takes a task's last stint. The total is the time that all of its attempts took. */
const Stint *task_first_stint(const Stint *last);
int64_t task_total_ms(const Stint *last);
