/* The inside of an engine, and the moves that a task makes in it. For this folder only. */
#pragma once

#include "engine/engine.h"

struct Engine {
	Policy policy;
	GRand *jitter;
	/* By stage. A task that is being delivered is in none of them. */
	GQueue queued;
	GQueue waiting;
	GQueue active;
	size_t tasks;
	GSequence *timers; /* tasks, by wake_at */
	GArray *free_threads;
	guint untried_threads; /* the first so many of those */
	guint threads_away;
	GArray *actions;
	guint actions_taken;

	int64_t failed_tasks;
	int refusals;
	int64_t polled_as_of;
	int64_t excused_until;
	bool poll_asked;
	bool held;
	bool halted;
	bool stopped;
};

void move_emit(Engine *engine, Action action);
/* Has its row recorded. */
void move_to_state(Engine *engine, Task *task, TaskState state);
/* Clears its timer. */
void move_to_stage(Engine *engine, Task *task, TaskStage stage);
/* INT64_MAX is never. */
void move_timer(Engine *engine, Task *task, int64_t at);
void move_to_stop(Engine *engine, Task *task, TaskState verdict);
void move_to_delivery(Engine *engine, Task *task);
/* In this final state. */
void move_out(Engine *engine, Task *task, TaskState state, int64_t now);
/* Ends a task that will get no further attempt because the run is halted. */
void move_out_untried(Engine *engine, Task *task, int64_t now);
