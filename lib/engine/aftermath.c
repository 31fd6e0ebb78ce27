/* The part of engine.h that says what follows an attempt: delivery, another attempt, or the end. */
#include "engine/backoff.h"
#include "engine/moves.h"

enum {
	NO_ROOM_DELAY_US = 20000,
	/* With nothing of ours running, so many refusals in a row mean that no room is coming. */
	NO_ROOM_TRIES = 250,
	/* A job that stayed up for so long starts its back-off anew, which doubles only so often. */
	HEALTHY_US = 60 * G_TIME_SPAN_SECOND,
	RESTART_DOUBLINGS = 6,
};

static void wait_until(Engine *engine, Task *task, int64_t at)
{
	move_to_stage(engine, task, STAGE_WAITING);
	move_timer(engine, task, at);
	move_to_state(engine, task, TASK_SCHEDULED);
}

/* Returns whether the task is to wait for room. */
static bool make_room(Engine *engine)
{
	/* Fewer than are running now, since tasks need processes of their own too. */
	int others = (int)engine->active.length - 1;
	engine->policy.at_once = CLAMP(others * 3 / 4, 1, engine->policy.at_once);
	return others > 0 || ++engine->refusals < NO_ROOM_TRIES;
}

static void put_back(Engine *engine, Task *task, int64_t delay_us, int64_t now)
{
	move_emit(engine, (Action){ .kind = ACTION_DISCARD, .task = task, .verdict = TASK_SCHEDULED });
	task->attempt--;
	task->started_at = task->ready_at = 0;
	if (engine->halted)
		move_out_untried(engine, task, now);
	else
		wait_until(engine, task, now + delay_us);
}

static bool may_retry(const Engine *engine, const Task *task, bool refused)
{
	const Policy *policy = &engine->policy;
	if (engine->halted || task->verdict == TASK_CANCELLED || task->is_last_attempt || task->pledge ||
	    (!policy->restart && task->failures > policy->retries))
		return false;
	int code = task_state_is_timeout(task->verdict) ? TIMEOUT_EXIT_CODE : task->exit_code;
	return policy->retry_on.given ? code_set_has(&policy->retry_on, code) : !refused;
}

static void fail_attempt(Engine *engine, Task *task, bool refused, int64_t now)
{
	const Policy *policy = &engine->policy;
	if (policy->restart)
		task->failures = task->started_at && now - task->started_at > HEALTHY_US
					 ? 0
					 : MIN(task->failures, RESTART_DOUBLINGS);
	task->failures++;
	move_emit(engine, (Action){ ACTION_DISCARD, task, task->verdict });
	if (may_retry(engine, task, refused)) {
		wait_until(engine, task,
			   now + backoff_us(policy->retry_delay_us, task->failures, engine->jitter));
		return;
	}
	bool counts = task->verdict != TASK_CANCELLED;
	move_out(engine, task, task->verdict, now);
	if (counts && ++engine->failed_tasks == policy->halt_after)
		engine_halt(engine, now);
}

void engine_ended(Engine *engine, Task *task, const Ending *ending, int64_t now)
{
	g_assert(task->stage == STAGE_ACTIVE || task->stage == STAGE_STOPPING);
	bool told_to_stop = task->stage == STAGE_STOPPING;
	if (ending->kind == ENDED_AWAY)
		engine->threads_away++;
	else if (!task->pinned)
		g_array_append_val(engine->free_threads, task->thread);
	bool is_to_repeat =
		ending->kind == ENDED_OK && !told_to_stop && engine->policy.restart == RESTART_ALWAYS;
	if (is_to_repeat || (ending->kind != ENDED_OK && ending->kind != ENDED_UNKNOWN))
		task->pledge = PLEDGE_NONE;
	if (ending->kind == ENDED_AWAY && !told_to_stop) {
		put_back(engine, task, 0, now);
		/* At once, so that it keeps its place at the head. */
		if (task->stage == STAGE_WAITING)
			move_to_stage(engine, task, STAGE_QUEUED);
		return;
	}
	if (ending->kind != ENDED_NO_ROOM) {
		engine->refusals = 0;
	} else if (!told_to_stop && make_room(engine)) {
		put_back(engine, task, NO_ROOM_DELAY_US, now);
		return;
	}

	task->exit_code = ending->exit_code;
	task->finished_at = now;
	if (!told_to_stop && ending->kind == ENDED_OK && engine->policy.restart != RESTART_ALWAYS) {
		move_to_delivery(engine, task);
		return;
	}
	if (told_to_stop && ending->kind == ENDED_UNKNOWN) {
		task->is_last_attempt |= task->verdict == TASK_CANCELLED;
		task->exit_code = task_state_is_timeout(task->verdict) ? TIMEOUT_EXIT_CODE : NO_EXIT_CODE;
	}
	if (!told_to_stop || ending->kind == ENDED_UNKNOWN)
		task->verdict = ending->kind == ENDED_UNKNOWN ? TASK_UNKNOWN : TASK_FAILED;
	fail_attempt(engine, task, !told_to_stop && ending->kind == ENDED_REFUSED, now);
}
