#include "flow/schedule.h"

#define NOBODY G_MAXUINT

/* Of a task or a gate. */
typedef struct {
	guint waits;  /* for so many nodes still */
	guint failed; /* a task that it waits for and heeds, and that has not succeeded, or NOBODY */
	guint fresh;  /* one that has succeeded under this schedule, or NOBODY */
	bool running;
	bool ended;
} Node;

typedef struct {
	guint running;
	GSequence *parked; /* ready tasks that were found to be over the limit */
} Lane;

struct Schedule {
	const Dag *dag;
	const double *priorities;
	const bool *done;
	Node *nodes;
	Lane *lanes;
	GSequence *ready;
	GQueue settled; /* ready tasks that need no thread */
	guint yielded;
};

static int by_priority(const void *a, const void *b, void *context)
{
	const double *priorities = ((const Schedule *)context)->priorities;
	guint first = GPOINTER_TO_UINT(a);
	guint second = GPOINTER_TO_UINT(b);
	if (priorities && priorities[first] != priorities[second])
		return priorities[first] > priorities[second] ? -1 : 1;
	return (first > second) - (first < second);
}

static void put(Schedule *schedule, GSequence *line, guint task)
{
	g_sequence_insert_sorted(line, GUINT_TO_POINTER(task), by_priority, schedule);
}

static guint take_first(GSequence *line)
{
	GSequenceIter *first = g_sequence_get_begin_iter(line);
	guint task = GPOINTER_TO_UINT(g_sequence_get(first));
	g_sequence_remove(first);
	return task;
}

static bool is_done(const Schedule *schedule, guint task)
{
	return schedule->done && schedule->done[task];
}

static void make_ready(Schedule *schedule, guint task)
{
	if (is_done(schedule, task) || schedule->nodes[task].failed != NOBODY)
		g_queue_push_tail(&schedule->settled, GUINT_TO_POINTER(task));
	else
		put(schedule, schedule->ready, task);
}

Schedule *schedule_new(const Dag *dag, const double *priorities, const bool *done)
{
	Schedule *schedule = g_new(Schedule, 1);
	*schedule = (Schedule){
		.dag = dag,
		.priorities = priorities,
		.done = done,
		.nodes = g_new(Node, dag_node_count(dag)),
		.lanes = g_new0(Lane, dag_lane_count(dag)),
		.ready = g_sequence_new(NULL),
	};
	for (guint lane = 0; lane < dag_lane_count(dag); lane++)
		schedule->lanes[lane].parked = g_sequence_new(NULL);
	for (guint node = 0; node < dag_node_count(dag); node++) {
		schedule->nodes[node] =
			(Node){ .waits = dag_before(dag, node).count, .failed = NOBODY, .fresh = NOBODY };
		if (schedule->nodes[node].waits == 0)
			make_ready(schedule, node);
	}
	return schedule;
}

void schedule_free(Schedule *schedule)
{
	if (!schedule)
		return;
	for (guint lane = 0; lane < dag_lane_count(schedule->dag); lane++)
		g_sequence_free(schedule->lanes[lane].parked);
	g_sequence_free(schedule->ready);
	g_queue_clear(&schedule->settled);
	g_free(schedule->lanes);
	g_free(schedule->nodes);
	g_free(schedule);
}

/* One of the nodes that `node` waits for is over. Returns whether that was the last. */
static bool hear(Node *node, guint failed, guint fresh)
{
	node->failed = MIN(node->failed, failed);
	node->fresh = MIN(node->fresh, fresh);
	return --node->waits == 0;
}

static void open_gate(Schedule *schedule, guint gate)
{
	const Node *behind = &schedule->nodes[gate];
	Nodes tasks = dag_after(schedule->dag, gate);
	for (const guint *task = tasks.at; task < tasks.at + tasks.count; task++)
		if (hear(&schedule->nodes[*task],
			 dag_heeds(schedule->dag, *task, gate) ? behind->failed : NOBODY, behind->fresh))
			make_ready(schedule, *task);
}

static void leave_lane(Schedule *schedule, guint task)
{
	Lane *lane = &schedule->lanes[dag_lane(schedule->dag, task)];
	lane->running--;
	if (!g_sequence_is_empty(lane->parked))
		put(schedule, schedule->ready, take_first(lane->parked));
}

void schedule_end(Schedule *schedule, guint task, bool succeeded)
{
	Node *node = &schedule->nodes[task];
	if (node->ended)
		return;
	node->ended = true;
	if (node->running)
		leave_lane(schedule, task);
	Nodes gates = dag_after(schedule->dag, task);
	for (const guint *gate = gates.at; gate < gates.at + gates.count; gate++)
		if (hear(&schedule->nodes[*gate], succeeded ? NOBODY : task,
			 succeeded && node->running ? task : NOBODY))
			open_gate(schedule, *gate);
}

static Turn settle_next(Schedule *schedule)
{
	guint task = GPOINTER_TO_UINT(g_queue_pop_head(&schedule->settled));
	const Node *node = &schedule->nodes[task];
	if (is_done(schedule, task))
		return (Turn){ TURN_DONE, task, node->fresh == NOBODY ? task : node->fresh };
	schedule_end(schedule, task, false);
	return (Turn){ TURN_SKIP, task, node->failed };
}

static bool run_next(Schedule *schedule, Turn *turn)
{
	while (!g_sequence_is_empty(schedule->ready)) {
		guint task = take_first(schedule->ready);
		guint limit = dag_lane_limit(schedule->dag, dag_lane(schedule->dag, task));
		Lane *lane = &schedule->lanes[dag_lane(schedule->dag, task)];
		if (limit && lane->running >= limit) {
			put(schedule, lane->parked, task);
			continue;
		}
		lane->running++;
		schedule->nodes[task].running = true;
		*turn = (Turn){ TURN_RUN, task, task };
		return true;
	}
	return false;
}

bool schedule_next(Schedule *schedule, bool may_run, Turn *turn)
{
	if (schedule->settled.head)
		*turn = settle_next(schedule);
	else if (!may_run || !run_next(schedule, turn))
		return false;
	schedule->yielded++;
	return true;
}

bool schedule_is_spent(const Schedule *schedule)
{
	return schedule->yielded == dag_task_count(schedule->dag);
}
