#include "engine/moves.h"

void move_emit(Engine *engine, Action action)
{
	g_array_append_val(engine->actions, action);
}

void move_to_state(Engine *engine, Task *task, TaskState state)
{
	task->state = state;
	move_emit(engine, (Action){ .kind = ACTION_RECORD, .task = task });
}

static GQueue *queue_of(Engine *engine, TaskStage stage)
{
	switch (stage) {
	case STAGE_QUEUED:
		return &engine->queued;
	case STAGE_WAITING:
		return &engine->waiting;
	case STAGE_ACTIVE:
	case STAGE_STOPPING:
		return &engine->active;
	case STAGE_OUTSIDE:
	case STAGE_DELIVERING:
		break;
	}
	return NULL;
}

static int by_wake_time(const void *a, const void *b, void *context G_GNUC_UNUSED)
{
	int64_t first = ((const Task *)a)->wake_at;
	int64_t second = ((const Task *)b)->wake_at;
	return (first > second) - (first < second);
}

void move_timer(Engine *engine, Task *task, int64_t at)
{
	g_clear_pointer(&task->timer, g_sequence_remove);
	task->wake_at = at;
	if (at != INT64_MAX)
		task->timer = g_sequence_insert_sorted(engine->timers, task, by_wake_time, NULL);
}

void move_to_stage(Engine *engine, Task *task, TaskStage stage)
{
	GQueue *from = queue_of(engine, task->stage);
	GQueue *to = queue_of(engine, stage);
	/* A second attempt goes first: output in order may be waiting for it. */
	bool first = task->stage == STAGE_WAITING;
	task->stage = stage;
	task->overdue_at = 0;
	move_timer(engine, task, INT64_MAX);
	if (from == to)
		return;
	if (from)
		g_queue_unlink(from, &task->link);
	if (to)
		(first ? g_queue_push_head_link : g_queue_push_tail_link)(to, &task->link);
}

void move_out(Engine *engine, Task *task, TaskState state, int64_t now)
{
	move_to_stage(engine, task, STAGE_OUTSIDE);
	task->state = state;
	if (!task->finished_at)
		task->finished_at = now;
	engine->tasks--;
	move_emit(engine, (Action){ .kind = ACTION_FINISH, .task = task });
}

void move_to_delivery(Engine *engine, Task *task)
{
	move_to_stage(engine, task, STAGE_DELIVERING);
	move_emit(engine, (Action){ .kind = ACTION_DELIVER, .task = task });
}

void move_out_untried(Engine *engine, Task *task, int64_t now)
{
	task->earlier.run = 0;
	move_out(engine, task,
		 engine->stopped  ? TASK_CANCELLED
		 : task->failures ? task->verdict
				  : TASK_SKIPPED,
		 now);
}

void move_to_stop(Engine *engine, Task *task, TaskState verdict)
{
	move_to_stage(engine, task, STAGE_STOPPING);
	task->verdict = verdict;
	move_emit(engine, (Action){ ACTION_STOP, task, verdict });
}
