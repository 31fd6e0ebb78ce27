#include "engine/limit.h"

enum {
	/* How long a timeout waits for the status table, so that a slow disk cannot put it off for good. */
	POLL_PATIENCE_US = 500000,
};

/* When the attempt's nearest limit runs out, and the state that this leads to. */
static int64_t limit_of(const Engine *engine, const Task *task, TaskState *verdict)
{
	const Policy *policy = &engine->policy;
	int64_t at = INT64_MAX;
	*verdict = task->state == TASK_INITIATING ? TASK_INITIATION_TIMEOUT : TASK_EXECUTION_TIMEOUT;
	if (task->state == TASK_INITIATING)
		at = task->timed_from + policy->initiation_us;
	else if (task->execution_us || policy->execution_us)
		at = task->timed_from + (task->execution_us ? task->execution_us : policy->execution_us);

	int64_t heard_at = MAX(task->alive_at, engine->excused_until);
	if (policy->stall_us && heard_at < at - policy->stall_us) {
		*verdict = TASK_STALLED;
		return heard_at + policy->stall_us;
	}
	return at;
}

void limit_watch(Engine *engine, Task *task)
{
	TaskState verdict;
	task->overdue_at = 0;
	move_timer(engine, task, limit_of(engine, task, &verdict));
}

void engine_polled(Engine *engine, int64_t as_of)
{
	engine->polled_as_of = as_of;
	if (!engine->poll_asked)
		return;
	engine->poll_asked = false;
	for (const GList *link = engine->active.head; link; link = link->next) {
		Task *task = link->data;
		if (task->overdue_at)
			move_timer(engine, task, 0);
	}
}

void engine_excuse_silence(Engine *engine, bool excused, int64_t now)
{
	if (excused == (engine->excused_until == INT64_MAX))
		return;
	engine->excused_until = excused ? INT64_MAX : now;
	if (excused || !engine->policy.stall_us)
		return;
	for (const GList *link = engine->active.head; link; link = link->next) {
		Task *task = link->data;
		if (task->stage == STAGE_ACTIVE && task->state != TASK_SCHEDULED && !task->overdue_at)
			limit_watch(engine, task);
	}
}

void engine_excuse_absence(Engine *engine, int64_t us, int64_t now)
{
	for (const GList *link = engine->active.head; link; link = link->next) {
		Task *task = link->data;
		if (task->stage != STAGE_ACTIVE || task->state == TASK_SCHEDULED || task->overdue_at)
			continue;
		task->timed_from = MIN(task->timed_from + us, now);
		task->alive_at = MIN(task->alive_at + us, now);
		limit_watch(engine, task);
	}
}

/* An overdue attempt gets one more look at the status table, and with it one more turn of the loop. */
void limit_check(Engine *engine, Task *task, int64_t now)
{
	TaskState verdict;
	if (limit_of(engine, task, &verdict) > now) {
		limit_watch(engine, task);
		return;
	}
	if (task->overdue_at &&
	    (engine->polled_as_of >= task->overdue_at || now >= task->overdue_at + POLL_PATIENCE_US)) {
		move_to_stop(engine, task, verdict);
		return;
	}
	if (!task->overdue_at)
		task->overdue_at = now;
	move_timer(engine, task, task->overdue_at + POLL_PATIENCE_US);
	if (!engine->poll_asked)
		move_emit(engine, (Action){ .kind = ACTION_POLL });
	engine->poll_asked = true;
}
