/* Drives the engine with seeded random events, and holds each action against what engine.h promises. */
#include "engine/engine.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum {
	SEEDS = 3000,
	MOST_TASKS = 12,
	MOST_THREADS = 4,
	MOST_TURNS = 150,
	MOST_EVENTS_A_TURN = 4,
	TICK_US = 100000,
	POLL_PATIENCE_US = 500000,
	RETRIED_CODE = 1,
};

/* What the driver knows of a task without looking into the engine's own fields. */
typedef struct {
	Task *task;
	int attempts;
	bool running; /* from ACTION_START until engine_ended */
	bool started;
	bool cancelled;
	bool stopped;  /* this attempt had its ACTION_STOP */
	bool unjudged; /* it has ended, and neither been delivered nor discarded */
	bool good;     /* it ended well and was never told to stop */
	bool pledged;
	bool done_earlier;
	bool delivering;
	bool delivered;
	bool finished;
	Ending ending;
	TaskState recorded;
	TaskState verdict;
	int64_t alive_at;
	int64_t not_before;
	int64_t first_due; /* when this attempt was first seen past a limit, which may have moved since */
} Model;

typedef struct {
	guint32 seed;
	GRand *dice;
	Policy policy;
	bool pinned;
	Engine *engine;
	Model tasks[MOST_TASKS];
	int count;
	int64_t now;
	int64_t polled_as_of;
	int64_t excused_until;
	int failed;
	bool poll_is_owed;
	bool held;
	bool halted;
	int *seen; /* how often each final state came, over all seeds */
} World;

#define expect(promise) keep(world, promise, #promise)

static void keep(const World *world, bool kept, const char *promise)
{
	if (!kept)
		fail_msg("seed %u breaks: %s", world->seed, promise);
}

static int below(World *world, int bound)
{
	return g_rand_int_range(world->dice, 0, bound);
}

static bool one_in(World *world, int odds)
{
	return below(world, odds) == 0;
}

static int64_t random_limit(World *world)
{
	return one_in(world, 2) ? 0 : (int64_t)(1 + below(world, 10)) * TICK_US;
}

static void choose_policy(World *world)
{
	Policy *policy = &world->policy;
	world->pinned = one_in(world, 2);
	policy->first_thread = below(world, 2);
	policy->threads = world->pinned ? MOST_TASKS : 1 + below(world, MOST_THREADS);
	policy->at_once = 1 + below(world, policy->threads);
	policy->initiation_us = random_limit(world);
	policy->execution_us = random_limit(world);
	policy->stall_us = random_limit(world);
	policy->retries = below(world, 3);
	policy->retry_delay_us = random_limit(world);
	policy->retry_on = (CodeSet){ .given = one_in(world, 4), .bits = { 1U << RETRIED_CODE } };
	policy->halt_after = one_in(world, 4) ? 1 + below(world, 3) : 0;
	policy->seed = world->seed;
}

static void add_task(World *world)
{
	int index = world->count++;
	int thread = world->pinned ? world->policy.first_thread + index : ANY_THREAD;
	Model *model = &world->tasks[index];
	*model = (Model){ .task = task_new(index + 1, thread, "", 0, 0) };
	model->task->earlier.run = one_in(world, 10);
	model->done_earlier = model->task->earlier.run;
	engine_add(world->engine, model->task, world->now);
}

static void start_attempt(World *world, Model *model)
{
	if (!model->running || model->started)
		return;
	model->started = true;
	model->alive_at = world->now;
	engine_started(world->engine, model->task, world->now);
}

static void end_attempt(World *world, Model *model)
{
	static const EndKind kinds[] = { ENDED_OK,     ENDED_OK,      ENDED_FAILED,
					 ENDED_FAILED, ENDED_REFUSED, ENDED_UNKNOWN };
	if (!model->running)
		return;
	EndKind kind = model->started     ? kinds[below(world, G_N_ELEMENTS(kinds))]
		       : one_in(world, 2) ? ENDED_NO_ROOM
					  : ENDED_FAILED;
	int code = kind == ENDED_OK ? 0 : kind == ENDED_UNKNOWN ? NO_EXIT_CODE : 1 + below(world, 2);
	model->pledged = model->started && one_in(world, 4);
	model->task->pledge = model->pledged ? PLEDGE_OWN : PLEDGE_NONE;
	model->ending = (Ending){ kind, code, NULL };
	model->running = false;
	model->unjudged = true;
	model->good = kind == ENDED_OK && !model->stopped && !model->cancelled;
	engine_ended(world->engine, model->task, &model->ending, world->now);
}

static void finish_delivery(World *world, Model *model)
{
	if (!model->delivering)
		return;
	model->delivering = false;
	model->delivered = !one_in(world, 8);
	engine_delivered(world->engine, model->task, model->delivered ? TASK_COMPLETED : TASK_FAILED,
			 world->now);
}

static void report_ready(World *world, Model *model)
{
	if (model->running && model->task->state == TASK_INITIATING)
		model->alive_at = world->now;
	engine_ready(world->engine, model->task, world->now);
}

static void show_life(World *world, Model *model)
{
	model->alive_at = world->now;
	engine_alive(model->task, world->now);
}

static void cancel(World *world, Model *model)
{
	model->cancelled = true;
	engine_cancel(world->engine, model->task, world->now);
}

static void raise_task_event(World *world)
{
	static void (*const events[])(World *, Model *) = { start_attempt, start_attempt,   report_ready,
							    show_life,     finish_delivery, end_attempt };
	Model *model = &world->tasks[below(world, world->count)];
	if (!model->finished)
		(one_in(world, 40) ? cancel : events[below(world, G_N_ELEMENTS(events))])(world, model);
}

static void halt_or_stop(World *world)
{
	bool stops = one_in(world, 2);
	world->halted = true;
	for (int i = 0; stops && i < world->count; i++)
		world->tasks[i].cancelled = true;
	(stops ? engine_stop : engine_halt)(world->engine, world->now);
}

static void change_pressure(World *world)
{
	world->held = one_in(world, 3);
	engine_hold(world->engine, world->held);
	bool excused = one_in(world, 3);
	world->excused_until = excused ? INT64_MAX : MIN(world->excused_until, world->now);
	engine_excuse_silence(world->engine, excused, world->now);
}

static void answer_poll(World *world)
{
	int64_t as_of = world->now - below(world, 2) * (int64_t)TICK_US;
	world->polled_as_of = MAX(world->polled_as_of, as_of);
	world->poll_is_owed = false;
	engine_polled(world->engine, world->polled_as_of);
}

static void raise_event(World *world)
{
	if (world->count == 0 || (world->count < MOST_TASKS && one_in(world, 10)))
		add_task(world);
	else if (one_in(world, 500))
		halt_or_stop(world);
	else if (one_in(world, 25))
		change_pressure(world);
	else if (one_in(world, 10))
		answer_poll(world);
	else
		raise_task_event(world);
}

/* When the first of the attempt's limits runs out, or INT64_MAX. */
static int64_t due_at(const World *world, const Model *model)
{
	const Policy *policy = &world->policy;
	const Task *task = model->task;
	int64_t due = INT64_MAX;
	if (!model->started)
		return due;
	if (!task->ready_at)
		due = task->started_at + policy->initiation_us;
	else if (policy->execution_us)
		due = task->ready_at + policy->execution_us;
	if (policy->stall_us && world->excused_until != INT64_MAX)
		due = MIN(due, MAX(model->alive_at, world->excused_until) + policy->stall_us);
	return due;
}

static int count_running(const World *world)
{
	int running = 0;
	for (int i = 0; i < world->count; i++)
		running += world->tasks[i].running;
	return running;
}

static void check_thread(const World *world, const Model *model)
{
	int place = model->task->thread - world->policy.first_thread;
	expect(place >= 0 && place < world->policy.threads);
	expect(!world->pinned || place == model->task->number - 1);
	for (const Model *other = world->tasks; other < world->tasks + world->count; other++)
		expect(!other->running || other->task->thread != model->task->thread);
}

static void on_start(World *world, Model *model)
{
	expect(!world->held && !world->halted && !model->cancelled && !model->done_earlier);
	expect(!model->running && !model->unjudged && !model->good);
	expect(count_running(world) < world->policy.at_once);
	expect(model->task->attempt == model->attempts + 1 && model->attempts <= world->policy.retries);
	expect(world->now >= model->not_before);
	check_thread(world, model);
	model->attempts++;
	model->first_due = INT64_MAX;
	model->running = true;
	model->started = model->stopped = false;
	if (!one_in(world, 3))
		start_attempt(world, model);
	if (one_in(world, 10))
		end_attempt(world, model);
}

static void on_stop(const World *world, Model *model)
{
	expect(!model->stopped);
	model->stopped = true;
	if (model->cancelled)
		return;
	expect(model->running && due_at(world, model) <= world->now && model->first_due < world->now);
	expect(world->polled_as_of >= model->first_due || world->now >= model->first_due + POLL_PATIENCE_US);
}

static void on_deliver(World *world, Model *model)
{
	expect(model->done_earlier || (model->unjudged && model->good));
	expect(!model->delivering && !model->delivered);
	model->unjudged = false;
	model->delivering = true;
	if (one_in(world, 2))
		finish_delivery(world, model);
}

static void check_verdict(const World *world, const Model *model, TaskState verdict)
{
	const Policy *policy = &world->policy;
	EndKind kind = model->ending.kind;
	if (!model->stopped || kind == ENDED_UNKNOWN)
		expect(verdict == (kind == ENDED_NO_ROOM   ? TASK_SCHEDULED
				   : kind == ENDED_UNKNOWN ? TASK_UNKNOWN
							   : TASK_FAILED));
	else if (verdict == TASK_STALLED)
		expect(policy->stall_us);
	else if (verdict == TASK_CANCELLED)
		expect(model->cancelled);
	else
		expect(verdict == (model->task->ready_at ? TASK_EXECUTION_TIMEOUT : TASK_INITIATION_TIMEOUT));
}

static bool is_worth_retrying(const World *world, const Model *model)
{
	EndKind kind = model->ending.kind;
	if (model->pledged && (kind == ENDED_OK || kind == ENDED_UNKNOWN))
		return false;
	return world->policy.retry_on.given ? !model->stopped && model->ending.exit_code == RETRIED_CODE
					    : model->stopped || kind != ENDED_REFUSED;
}

static void on_discard(const World *world, Model *model, TaskState verdict)
{
	expect(model->unjudged && !model->good);
	check_verdict(world, model, verdict);
	model->unjudged = false;
	if (verdict == TASK_SCHEDULED) {
		model->attempts--;
		return;
	}
	model->verdict = verdict;
	model->not_before =
		is_worth_retrying(world, model) ? world->now + world->policy.retry_delay_us : INT64_MAX;
}

static void check_final_state(const World *world, const Model *model, TaskState state)
{
	bool tried_out = model->attempts > world->policy.retries || model->not_before == INT64_MAX;
	expect(task_state_is_final(state));
	expect((state == TASK_COMPLETED) == (model->delivered && !model->done_earlier));
	if (state == TASK_SKIPPED)
		expect(model->attempts == 0 && (model->delivered || world->halted));
	else if (state == TASK_CANCELLED)
		expect(model->cancelled || world->halted);
	else if (!model->good && !model->done_earlier)
		expect(state == model->verdict && (tried_out || world->halted || model->cancelled));
}

/* Freed here, so that a sanitizer sees any later use. */
static void on_finish(World *world, Model *model)
{
	TaskState state = model->task->state;
	expect(!model->running && !model->unjudged && !model->delivering);
	expect(model->task->attempt == model->attempts && model->task->finished_at > 0);
	check_final_state(world, model, state);
	bool failed = state == model->verdict && state != TASK_CANCELLED && !model->good;
	if (failed && ++world->failed == world->policy.halt_after)
		world->halted = true;
	world->seen[state]++;
	model->finished = true;
	g_clear_pointer(&model->task, task_free);
}

static Model *model_of(World *world, const Task *task)
{
	Model *model = world->tasks;
	while (model < world->tasks + world->count - 1 && model->task != task)
		model++;
	expect(model->task == task && !model->finished);
	g_assert(model->task);
	return model;
}

static void carry_out(World *world, const Action *action)
{
	switch (action->kind) {
	case ACTION_START:
		on_start(world, model_of(world, action->task));
		break;
	case ACTION_STOP:
		on_stop(world, model_of(world, action->task));
		break;
	case ACTION_RECORD:
		model_of(world, action->task)->recorded = action->task->state;
		break;
	case ACTION_DELIVER:
		on_deliver(world, model_of(world, action->task));
		break;
	case ACTION_DISCARD:
		on_discard(world, model_of(world, action->task), action->verdict);
		break;
	case ACTION_FINISH:
		on_finish(world, model_of(world, action->task));
		break;
	case ACTION_POLL:
		expect(!world->poll_is_owed);
		world->poll_is_owed = true;
		break;
	}
}

static void check_open_task(const World *world, const Model *model)
{
	const Task *task = model->task;
	expect(!model->unjudged && model->recorded == task->state && !task_state_is_final(task->state));
	expect(engine_find(world->engine, task->number) == (model->delivering ? NULL : task));
	expect(model->running || model->delivering || !(world->halted || model->cancelled));
	if (!model->running || model->stopped)
		return;
	expect(!model->cancelled);
	int64_t due = due_at(world, model);
	expect(engine_wake_at(world->engine) <=
	       MAX(due, world->poll_is_owed ? world->now + POLL_PATIENCE_US : 0));
}

/* With no action left, nothing may be overdue, idle or miscounted. */
static void check_rest(const World *world)
{
	size_t open = 0;
	size_t delivering = 0;
	for (const Model *model = world->tasks; model < world->tasks + world->count; model++) {
		open += !model->finished;
		delivering += model->delivering;
		if (!model->finished)
			check_open_task(world, model);
	}
	EngineLoad load = engine_load(world->engine);
	expect(load.tasks == open && load.delivering == delivering && load.halted == world->halted);
	expect(load.at_once >= 1 && load.at_once <= world->policy.at_once);
	expect(world->held || load.queued == 0 || count_running(world) >= load.at_once);
	expect(engine_wake_at(world->engine) > world->now);
}

static void end_turn(World *world)
{
	for (Action action; engine_next(world->engine, world->now, &action);)
		carry_out(world, &action);
	check_rest(world);
	for (Model *model = world->tasks; model < world->tasks + world->count; model++)
		if (model->running && due_at(world, model) <= world->now)
			model->first_due = MIN(model->first_due, world->now);
	world->now += one_in(world, 50) ? 20 * TICK_US : 1 + below(world, TICK_US);
}

/* No further cancellation comes to the rescue: each task must end by itself. */
static void let_all_end(World *world)
{
	world->held = false;
	engine_hold(world->engine, false);
	for (int turns = 0; engine_load(world->engine).tasks > 0; turns++) {
		expect(turns < 10000);
		for (Model *model = world->tasks; model < world->tasks + world->count; model++) {
			end_attempt(world, model);
			finish_delivery(world, model);
		}
		end_turn(world);
	}
	for (int i = 0; i < world->count; i++)
		expect(world->tasks[i].finished);
	expect(engine_wake_at(world->engine) == INT64_MAX);
}

static void play(World *world)
{
	g_autoptr(GRand) dice = g_rand_new_with_seed(world->seed);
	world->dice = dice;
	choose_policy(world);
	g_autoptr(Engine) engine = engine_new(&world->policy);
	world->engine = engine;
	for (int turns = below(world, MOST_TURNS); turns > 0; turns--) {
		for (int events = below(world, MOST_EVENTS_A_TURN + 1); events > 0; events--)
			raise_event(world);
		end_turn(world);
	}
	let_all_end(world);
}

static void every_task_ends_in_exactly_one_final_state(void **state G_GNUC_UNUSED)
{
	int seen[TASK_STATES] = { 0 };
	for (guint32 seed = 1; seed <= SEEDS; seed++)
		play(&(World){ .seed = seed, .now = G_USEC_PER_SEC, .seen = seen });
	for (TaskState final = TASK_COMPLETED; final < TASK_STATES; final++)
		assert_true(seen[final] > 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(every_task_ends_in_exactly_one_final_state) };
	return cmocka_run_group_tests(tests, NULL, NULL);
}
