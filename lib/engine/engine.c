#include "engine/engine.h"

#include "engine/limit.h"

Engine *engine_new(const Policy *policy)
{
	Engine *engine = g_new0(Engine, 1);
	engine->policy = *policy;
	engine->timers = g_sequence_new(NULL);
	engine->actions = g_array_new(false, false, sizeof(Action));
	engine->free_threads = g_array_new(false, false, sizeof(int));
	for (int thread = policy->first_thread + policy->threads - 1; thread >= policy->first_thread;
	     thread--)
		g_array_append_val(engine->free_threads, thread);
	engine->untried_threads = engine->free_threads->len;
	if (policy->retries || policy->restart)
		engine->jitter = g_rand_new_with_seed(policy->seed);
	return engine;
}

void engine_free(Engine *engine)
{
	if (!engine)
		return;
	g_assert(engine->tasks == 0);
	g_clear_pointer(&engine->jitter, g_rand_free);
	g_sequence_free(engine->timers);
	g_array_unref(engine->actions);
	g_array_unref(engine->free_threads);
	g_free(engine);
}

void engine_add(Engine *engine, Task *task, int64_t now)
{
	engine->tasks++;
	if (engine->halted) {
		move_out_untried(engine, task, now);
	} else if (task->earlier.run) {
		move_to_delivery(engine, task);
	} else {
		move_to_stage(engine, task, STAGE_QUEUED);
		move_to_state(engine, task, TASK_SCHEDULED);
	}
}

void engine_skip(Engine *engine, Task *task, int64_t now)
{
	engine->tasks++;
	task->earlier.run = 0;
	move_out(engine, task, TASK_SKIPPED, now);
}

void engine_halt(Engine *engine, int64_t now)
{
	engine->halted = true;
	while (engine->waiting.head)
		move_out_untried(engine, engine->waiting.head->data, now);
	while (engine->queued.head)
		move_out_untried(engine, engine->queued.head->data, now);
}

void engine_cancel(Engine *engine, Task *task, int64_t now)
{
	switch (task->stage) {
	case STAGE_QUEUED:
	case STAGE_WAITING:
		move_out(engine, task, TASK_CANCELLED, now);
		break;
	case STAGE_ACTIVE:
		move_to_stop(engine, task, TASK_CANCELLED);
		break;
	case STAGE_STOPPING:
		/* It keeps the timeout as its verdict, but has no retry left. */
		task->is_last_attempt = true;
		break;
	case STAGE_OUTSIDE:
	case STAGE_DELIVERING:
		break;
	}
}

void engine_stop(Engine *engine, int64_t now)
{
	engine->stopped = true;
	engine_halt(engine, now);
	for (const GList *link = engine->active.head; link; link = link->next)
		engine_cancel(engine, link->data, now);
}

void engine_started(Engine *engine, Task *task, int64_t now)
{
	if (task->stage != STAGE_ACTIVE || task->state != TASK_SCHEDULED)
		return;
	bool ready = !engine->policy.initiation_us || task->ready_early;
	task->ready_early = false;
	task->started_at = task->timed_from = task->alive_at = now;
	task->ready_at = ready ? now : 0;
	move_to_state(engine, task, ready ? TASK_RUNNING : TASK_INITIATING);
	limit_watch(engine, task);
}

void engine_ready(Engine *engine, Task *task, int64_t now)
{
	if (task->state == TASK_SCHEDULED)
		task->ready_early = true;
	if (task->stage != STAGE_ACTIVE || task->state != TASK_INITIATING)
		return;
	task->ready_at = task->timed_from = task->alive_at = now;
	move_to_state(engine, task, TASK_RUNNING);
	limit_watch(engine, task);
}

void engine_alive(Task *task, int64_t now)
{
	/* The timer stays as it is, and is moved on when it fires. */
	task->alive_at = now;
}

void engine_thread_back(Engine *engine, int thread)
{
	engine->threads_away--;
	g_array_append_val(engine->free_threads, thread);
}

void engine_delivered(Engine *engine, Task *task, TaskState state, int64_t now)
{
	g_assert(task->stage == STAGE_DELIVERING);
	move_out(engine, task, state == TASK_COMPLETED && task->earlier.run ? TASK_SKIPPED : state, now);
}

const GList *engine_active(const Engine *engine)
{
	return engine->active.head;
}

Task *engine_find(const Engine *engine, int64_t number)
{
	const GQueue *queues[] = { &engine->active, &engine->queued, &engine->waiting };
	for (size_t i = 0; i < G_N_ELEMENTS(queues); i++)
		for (const GList *link = queues[i]->head; link; link = link->next)
			if (((const Task *)link->data)->number == number)
				return link->data;
	return NULL;
}

void engine_hold(Engine *engine, bool held)
{
	engine->held = held;
}

static Task *first_timer(const Engine *engine)
{
	if (g_sequence_is_empty(engine->timers))
		return NULL;
	return g_sequence_get(g_sequence_get_begin_iter(engine->timers));
}

static void fire_timers(Engine *engine, int64_t now)
{
	for (Task *task; (task = first_timer(engine)) && task->wake_at <= now;) {
		if (task->stage == STAGE_WAITING)
			move_to_stage(engine, task, STAGE_QUEUED);
		else
			limit_check(engine, task, now);
	}
}

static void start_next(Engine *engine)
{
	if (engine->held || !engine->queued.head || engine->active.length >= (guint)engine->policy.at_once)
		return;
	Task *task = engine->queued.head->data;
	if (!task->pinned) {
		/* No more threads are sent for than there are tasks to wait for them. */
		bool only_untried = engine->free_threads->len == engine->untried_threads;
		if (engine->free_threads->len == 0 ||
		    (only_untried && engine->threads_away >= engine->queued.length))
			return;
		engine->untried_threads -= only_untried;
		guint last = engine->free_threads->len - 1;
		task->thread = g_array_index(engine->free_threads, int, last);
		g_array_set_size(engine->free_threads, last);
	}
	move_to_stage(engine, task, STAGE_ACTIVE);
	task->attempt++;
	task->exit_code = NO_EXIT_CODE;
	task->started_at = task->ready_at = task->finished_at = 0;
	move_emit(engine, (Action){ .kind = ACTION_START, .task = task });
}

bool engine_next(Engine *engine, int64_t now, Action *action)
{
	if (engine->actions_taken == engine->actions->len) {
		engine->actions_taken = 0;
		g_array_set_size(engine->actions, 0);
		fire_timers(engine, now);
		start_next(engine);
	}
	if (engine->actions_taken == engine->actions->len)
		return false;
	*action = g_array_index(engine->actions, Action, engine->actions_taken++);
	return true;
}

int64_t engine_wake_at(const Engine *engine)
{
	const Task *task = first_timer(engine);
	return task ? task->wake_at : INT64_MAX;
}

EngineLoad engine_load(const Engine *engine)
{
	return (EngineLoad){
		.tasks = engine->tasks,
		.queued = engine->queued.length,
		.active = engine->active.length,
		.delivering = engine->tasks - engine->queued.length - engine->waiting.length -
			      engine->active.length,
		.at_once = engine->policy.at_once,
		.halted = engine->halted,
	};
}
