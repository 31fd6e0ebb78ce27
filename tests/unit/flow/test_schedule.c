/* Random flows on a simulated clock, judged against a plain table of who waits for whom. */
#include "flow/schedule.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum {
	SEEDS = 2000,
	MOST_TASKS = 24,
	STAGES = 4,
};

static const char *const stage_names[STAGES] = { "first", "second", "third", "fourth" };

typedef enum {
	FATE_WAITING,
	FATE_RUNNING,
	FATE_SUCCEEDED,
	FATE_FAILED,
} Fate;

typedef struct {
	int id; /* a task names only lower ones, which rules out cycles */
	int wave;
	int stage;
	bool is_local;
	bool needs_success;
	bool named[MOST_TASKS]; /* by id */
	bool names_any;
	Fate fate;
	int ends_at;
} Model;

typedef struct {
	GRand *random;
	int count;
	int threads;
	bool stages_are_ordered;
	int limits[STAGES];
	Model tasks[MOST_TASKS];
	double priorities[MOST_TASKS];
	bool done[MOST_TASKS];
	int now;
} World;

static bool one_in(const World *world, int chances)
{
	return g_rand_int_range(world->random, 0, chances) == 0;
}

static Model invent_after(const World *world, const Model *previous)
{
	Model task = { .id = previous->id + !one_in(world, 4),
		       .wave = previous->wave,
		       .stage = previous->stage };
	if (task.id > previous->id) {
		task.wave += one_in(world, 8);
		task.stage += task.stage < STAGES - 1 && one_in(world, 5);
	}
	task.is_local = one_in(world, 2);
	task.needs_success = one_in(world, 2);
	for (int id = 0; id < task.id; id++)
		task.names_any |= task.named[id] = one_in(world, 7);
	return task;
}

static World invent(GRand *random)
{
	World world = { .random = random };
	world.count = g_rand_int_range(random, 1, MOST_TASKS + 1);
	world.threads = g_rand_int_range(random, 1, 6);
	world.stages_are_ordered = one_in(&world, 2);
	for (int stage = 0; stage < STAGES; stage++)
		world.limits[stage] = g_rand_int_range(random, 0, 4);
	for (int i = 1; i < world.count; i++)
		world.tasks[i] = invent_after(&world, &world.tasks[i - 1]);
	for (int i = 0; i < world.count; i++) {
		int other = g_rand_int_range(random, 0, i + 1);
		Model swapped = world.tasks[i];
		world.tasks[i] = world.tasks[other];
		world.tasks[other] = swapped;
		world.priorities[i] = g_rand_int_range(random, 0, 4);
		world.done[i] = one_in(&world, 10);
	}
	return world;
}

static const char *id_text(int id)
{
	g_autofree char *text = g_strdup_printf("task %d", id);
	return g_intern_string(text);
}

/* By way of the record, as a run does. */
static Dag *dag_of(const World *world)
{
	Dag *dag = dag_new();
	g_autoptr(GString) record = g_string_new(NULL);
	for (const Model *task = world->tasks; task < world->tasks + world->count; task++) {
		g_auto(Definition) definition = definition_new();
		definition.name = definition.id = id_text(task->id);
		definition.kind = task->is_local ? KIND_SHELL : KIND_PROCESS;
		definition.flags = task->needs_success ? FLAG_NEEDS_SUCCESS : 0;
		definition.wave = task->wave;
		definition.stage = stage_names[task->stage];
		definition.stage_rank = world->stages_are_ordered ? task->stage + 1 : 0;
		definition.stage_limit = world->limits[task->stage];
		for (int id = 0; id < MOST_TASKS; id++)
			if (task->named[id])
				g_ptr_array_add(definition.predecessors, (char *)id_text(id));
		definition_encode(&definition, record);
		dag_add_record(dag, record->str);
	}
	assert_true(dag_close(dag, NULL, NULL));
	return dag;
}

static bool waits_for(const World *world, const Model *task, const Model *other)
{
	return task->named[other->id] || task->wave == other->wave + 1 ||
	       (world->stages_are_ordered && task->stage == other->stage + 1);
}

static bool is_ready(const World *world, const Model *task)
{
	for (const Model *other = world->tasks; other < world->tasks + world->count; other++)
		if (waits_for(world, task, other) && other->fate < FATE_SUCCEEDED)
			return false;
	return task->fate == FATE_WAITING;
}

static bool is_kept_out_by(const World *world, const Model *task, const Model *other)
{
	return task->needs_success && other->fate == FATE_FAILED && waits_for(world, task, other) &&
	       (task->named[other->id] || task->is_local || !task->names_any);
}

/* With -1, in all stages. */
static int running_in(const World *world, int stage)
{
	int running = 0;
	for (const Model *task = world->tasks; task < world->tasks + world->count; task++)
		running += task->fate == FATE_RUNNING && (stage < 0 || task->stage == stage);
	return running;
}

static bool can_start(const World *world, const Model *task)
{
	int limit = world->limits[task->stage];
	return is_ready(world, task) && running_in(world, -1) < world->threads &&
	       (!limit || running_in(world, task->stage) < limit);
}

static void check_start(const World *world, int started)
{
	const Model *task = &world->tasks[started];
	assert_true(can_start(world, task));
	for (int i = 0; i < world->count; i++) {
		assert_false(is_kept_out_by(world, task, &world->tasks[i]));
		double lead = world->priorities[i] - world->priorities[started];
		assert_false(can_start(world, &world->tasks[i]) && (lead > 0 || (lead == 0 && i < started)));
	}
}

static void take_turn(World *world, Schedule *schedule, const Turn *turn)
{
	Model *task = &world->tasks[turn->task];
	assert_true(is_ready(world, task));
	assert_int_equal(turn->kind == TURN_DONE, world->done[turn->task]);
	switch (turn->kind) {
	case TURN_RUN:
		check_start(world, (int)turn->task);
		task->fate = FATE_RUNNING;
		task->ends_at = world->now + g_rand_int_range(world->random, 1, 5);
		break;
	case TURN_SKIP:
		assert_true(is_kept_out_by(world, task, &world->tasks[turn->other]));
		task->fate = FATE_FAILED;
		break;
	case TURN_DONE:
		task->fate = FATE_SUCCEEDED;
		schedule_end(schedule, turn->task, true);
		break;
	}
}

static void tick(World *world, Schedule *schedule)
{
	world->now++;
	for (int i = 0; i < world->count; i++) {
		Model *task = &world->tasks[i];
		if (task->fate != FATE_RUNNING || task->ends_at > world->now)
			continue;
		task->fate = one_in(world, 6) ? FATE_FAILED : FATE_SUCCEEDED;
		schedule_end(schedule, (guint)i, task->fate == FATE_SUCCEEDED);
		schedule_end(schedule, (guint)i, task->fate != FATE_SUCCEEDED);
	}
}

static void simulate(World *world, Schedule *schedule)
{
	do {
		tick(world, schedule);
		for (Turn turn; schedule_next(schedule, running_in(world, -1) < world->threads, &turn);)
			take_turn(world, schedule, &turn);
		for (int i = 0; i < world->count; i++)
			assert_false(can_start(world, &world->tasks[i]));
	} while (running_in(world, -1) > 0);
	assert_true(schedule_is_spent(schedule));
	for (int i = 0; i < world->count; i++)
		assert_true(world->tasks[i].fate >= FATE_SUCCEEDED);
}

static void no_task_starts_early_and_no_thread_idles_while_one_is_ready(void **state G_GNUC_UNUSED)
{
	for (guint32 seed = 1; seed <= SEEDS; seed++) {
		g_autoptr(GRand) random = g_rand_new_with_seed(seed);
		World world = invent(random);
		g_autoptr(Dag) dag = dag_of(&world);
		g_autoptr(Schedule) schedule = schedule_new(dag, world.priorities, world.done);
		simulate(&world, schedule);
	}
}

static void a_path_weighs_its_task_and_the_heaviest_path_after_it(void **state G_GNUC_UNUSED)
{
	for (guint32 seed = 1; seed <= SEEDS / 10; seed++) {
		g_autoptr(GRand) random = g_rand_new_with_seed(seed);
		World world = invent(random);
		g_autoptr(Dag) dag = dag_of(&world);
		g_autofree double *paths = dag_heaviest_paths(dag, world.priorities);
		for (int i = 0; i < world.count; i++) {
			double after = 0;
			for (int later = 0; later < world.count; later++)
				if (waits_for(&world, &world.tasks[later], &world.tasks[i]))
					after = MAX(after, paths[later]);
			assert_int_equal((int)paths[i], (int)(world.priorities[i] + after));
		}
	}
}

static void barriers_stages_and_shared_ids_cost_a_few_edges_for_each_task(void **state G_GNUC_UNUSED)
{
	enum {
		HALF = 5000
	};
	g_autoptr(Dag) dag = dag_new();
	for (int i = 0; i < 2 * HALF; i++) {
		g_auto(Definition) task = definition_new();
		task.wave = i >= HALF;
		task.stage_rank = task.wave + 1;
		task.id = task.wave ? "late" : "early";
		if (task.wave)
			g_ptr_array_add(task.predecessors, (char *)"early");
		dag_add(dag, &task);
	}
	assert_true(dag_close(dag, NULL, NULL));
	guint edges = 0;
	for (guint node = 0; node < dag_node_count(dag); node++)
		edges += dag_after(dag, node).count;
	assert_in_range(edges, 2 * HALF, 10 * HALF);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(no_task_starts_early_and_no_thread_idles_while_one_is_ready),
		cmocka_unit_test(a_path_weighs_its_task_and_the_heaviest_path_after_it),
		cmocka_unit_test(barriers_stages_and_shared_ids_cost_a_few_edges_for_each_task),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
