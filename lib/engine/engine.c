#include "engine/engine.h"

#include "engine/backoff.h"

enum {
	/* How long a timeout waits for the status table, so that a slow disk cannot put it off for good. */
	POLL_PATIENCE_US = 500000,
	NO_ROOM_DELAY_US = 20000,
	/* With nothing of ours running, so many refusals in a row mean that no room is coming. */
	NO_ROOM_TRIES = 250,
	/* A job that stayed up for so long starts its back-off anew, which doubles only so often. */
	HEALTHY_US = 60 * G_TIME_SPAN_SECOND,
	RESTART_DOUBLINGS = 6,
};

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

static void emit(Engine *engine, Action action)
{
	g_array_append_val(engine->actions, action);
}

static void set_state(Engine *engine, Task *task, TaskState state)
{
	task->state = state;
	emit(engine, (Action){ .kind = ACTION_RECORD, .task = task });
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

static void set_timer(Engine *engine, Task *task, int64_t at)
{
	g_clear_pointer(&task->timer, g_sequence_remove);
	task->wake_at = at;
	if (at != INT64_MAX)
		task->timer = g_sequence_insert_sorted(engine->timers, task, by_wake_time, NULL);
}

static void set_stage(Engine *engine, Task *task, TaskStage stage)
{
	GQueue *from = queue_of(engine, task->stage);
	GQueue *to = queue_of(engine, stage);
	/* A second attempt goes first: output in order may be waiting for it. */
	bool first = task->stage == STAGE_WAITING;
	task->stage = stage;
	task->overdue_at = 0;
	set_timer(engine, task, INT64_MAX);
	if (from == to)
		return;
	if (from)
		g_queue_unlink(from, &task->link);
	if (to)
		(first ? g_queue_push_head_link : g_queue_push_tail_link)(to, &task->link);
}

static void finish(Engine *engine, Task *task, TaskState state, int64_t now)
{
	set_stage(engine, task, STAGE_OUTSIDE);
	task->state = state;
	if (!task->finished_at)
		task->finished_at = now;
	engine->tasks--;
	emit(engine, (Action){ .kind = ACTION_FINISH, .task = task });
}

static void deliver(Engine *engine, Task *task)
{
	set_stage(engine, task, STAGE_DELIVERING);
	emit(engine, (Action){ .kind = ACTION_DELIVER, .task = task });
}

/* Ends a task that will get no further attempt because the run is halted. */
static void give_up(Engine *engine, Task *task, int64_t now)
{
	task->earlier.run = 0;
	finish(engine, task,
	       engine->stopped  ? TASK_CANCELLED
	       : task->failures ? task->verdict
				: TASK_SKIPPED,
	       now);
}

void engine_add(Engine *engine, Task *task, int64_t now)
{
	engine->tasks++;
	if (engine->halted) {
		give_up(engine, task, now);
	} else if (task->earlier.run) {
		deliver(engine, task);
	} else {
		set_stage(engine, task, STAGE_QUEUED);
		set_state(engine, task, TASK_SCHEDULED);
	}
}

void engine_skip(Engine *engine, Task *task, int64_t now)
{
	engine->tasks++;
	task->earlier.run = 0;
	finish(engine, task, TASK_SKIPPED, now);
}

void engine_halt(Engine *engine, int64_t now)
{
	engine->halted = true;
	while (engine->waiting.head)
		give_up(engine, engine->waiting.head->data, now);
	while (engine->queued.head)
		give_up(engine, engine->queued.head->data, now);
}

static void stop_attempt(Engine *engine, Task *task, TaskState verdict)
{
	set_stage(engine, task, STAGE_STOPPING);
	task->verdict = verdict;
	emit(engine, (Action){ ACTION_STOP, task, verdict });
}

void engine_cancel(Engine *engine, Task *task, int64_t now)
{
	switch (task->stage) {
	case STAGE_QUEUED:
	case STAGE_WAITING:
		finish(engine, task, TASK_CANCELLED, now);
		break;
	case STAGE_ACTIVE:
		stop_attempt(engine, task, TASK_CANCELLED);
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

/* When the attempt's nearest limit runs out, and the state that this leads to. */
static int64_t limit_of(const Engine *engine, const Task *task, TaskState *verdict)
{
	const Policy *policy = &engine->policy;
	int64_t at = INT64_MAX;
	*verdict = task->state == TASK_INITIATING ? TASK_INITIATION_TIMEOUT : TASK_EXECUTION_TIMEOUT;
	if (task->state == TASK_INITIATING)
		at = task->started_at + policy->initiation_us;
	else if (task->execution_us || policy->execution_us)
		at = task->ready_at + (task->execution_us ? task->execution_us : policy->execution_us);

	int64_t heard_at = MAX(task->alive_at, engine->excused_until);
	if (policy->stall_us && heard_at < at - policy->stall_us) {
		*verdict = TASK_STALLED;
		return heard_at + policy->stall_us;
	}
	return at;
}

static void watch_limit(Engine *engine, Task *task)
{
	TaskState verdict;
	task->overdue_at = 0;
	set_timer(engine, task, limit_of(engine, task, &verdict));
}

void engine_started(Engine *engine, Task *task, int64_t now)
{
	if (task->stage != STAGE_ACTIVE || task->state != TASK_SCHEDULED)
		return;
	bool ready = !engine->policy.initiation_us || task->ready_early;
	task->ready_early = false;
	task->started_at = task->alive_at = now;
	task->ready_at = ready ? now : 0;
	set_state(engine, task, ready ? TASK_RUNNING : TASK_INITIATING);
	watch_limit(engine, task);
}

void engine_ready(Engine *engine, Task *task, int64_t now)
{
	if (task->state == TASK_SCHEDULED)
		task->ready_early = true;
	if (task->stage != STAGE_ACTIVE || task->state != TASK_INITIATING)
		return;
	task->ready_at = task->alive_at = now;
	set_state(engine, task, TASK_RUNNING);
	watch_limit(engine, task);
}

void engine_alive(Task *task, int64_t now)
{
	/* The timer stays as it is, and is moved on when it fires. */
	task->alive_at = now;
}

static void wait_until(Engine *engine, Task *task, int64_t at)
{
	set_stage(engine, task, STAGE_WAITING);
	set_timer(engine, task, at);
	set_state(engine, task, TASK_SCHEDULED);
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
	emit(engine, (Action){ .kind = ACTION_DISCARD, .task = task, .verdict = TASK_SCHEDULED });
	task->attempt--;
	task->started_at = task->ready_at = 0;
	if (engine->halted)
		give_up(engine, task, now);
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
	emit(engine, (Action){ ACTION_DISCARD, task, task->verdict });
	if (may_retry(engine, task, refused)) {
		wait_until(engine, task,
			   now + backoff_us(policy->retry_delay_us, task->failures, engine->jitter));
		return;
	}
	bool counts = task->verdict != TASK_CANCELLED;
	finish(engine, task, task->verdict, now);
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
	if (ending->kind != ENDED_OK && ending->kind != ENDED_UNKNOWN)
		task->pledge = PLEDGE_NONE;
	if (ending->kind == ENDED_AWAY && !told_to_stop) {
		put_back(engine, task, 0, now);
		/* At once, so that it keeps its place at the head. */
		if (task->stage == STAGE_WAITING)
			set_stage(engine, task, STAGE_QUEUED);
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
		deliver(engine, task);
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

void engine_thread_back(Engine *engine, int thread)
{
	engine->threads_away--;
	g_array_append_val(engine->free_threads, thread);
}

void engine_delivered(Engine *engine, Task *task, TaskState state, int64_t now)
{
	g_assert(task->stage == STAGE_DELIVERING);
	finish(engine, task, state == TASK_COMPLETED && task->earlier.run ? TASK_SKIPPED : state, now);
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
			set_timer(engine, task, 0);
	}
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
			watch_limit(engine, task);
	}
}

/* An overdue attempt gets one more look at the status table, and with it one more turn of the loop. */
static void check_limit(Engine *engine, Task *task, int64_t now)
{
	TaskState verdict;
	if (limit_of(engine, task, &verdict) > now) {
		watch_limit(engine, task);
		return;
	}
	if (task->overdue_at &&
	    (engine->polled_as_of >= task->overdue_at || now >= task->overdue_at + POLL_PATIENCE_US)) {
		stop_attempt(engine, task, verdict);
		return;
	}
	if (!task->overdue_at)
		task->overdue_at = now;
	set_timer(engine, task, task->overdue_at + POLL_PATIENCE_US);
	if (!engine->poll_asked)
		emit(engine, (Action){ .kind = ACTION_POLL });
	engine->poll_asked = true;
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
			set_stage(engine, task, STAGE_QUEUED);
		else
			check_limit(engine, task, now);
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
	set_stage(engine, task, STAGE_ACTIVE);
	task->attempt++;
	task->exit_code = NO_EXIT_CODE;
	task->started_at = task->ready_at = task->finished_at = 0;
	emit(engine, (Action){ .kind = ACTION_START, .task = task });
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
