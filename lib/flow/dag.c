#include "flow/dag.h"

#include "base/show.h"

enum {
	CYCLE_SHOWN = 20,
	ID_SHOWN = 60,
};

typedef struct {
	const char *id;
	guint lane;
	bool heeds_named;
	bool heeds_barriers;
} Vertex;

/* Between a task and a gate, by the gate's place among the gates. */
typedef struct {
	guint task;
	guint gate;
	bool waits; /* the task for the gate, rather than the gate for the task */
} Edge;

/* Each node's neighbours on one side, which are those from starts[node] up to starts[node + 1]. */
typedef struct {
	guint *starts;
	guint *nodes;
} Side;

struct Dag {
	GStringChunk *strings;
	GArray *tasks;    /* of Vertex */
	GPtrArray *gates; /* each one's id, or NULL for a barrier's or a stage's */
	GArray *limits;   /* by lane */
	GArray *edges;
	/* Each holds a number plus 1. */
	GHashTable *gates_by_id;
	GHashTable *gates_by_wave;
	GHashTable *gates_by_rank;
	GHashTable *lanes_by_stage;

	Side before;
	Side after;
	guint *order; /* each node comes after all that it waits for */
};

Dag *dag_new(void)
{
	Dag *dag = g_new(Dag, 1);
	*dag = (Dag){
		.strings = g_string_chunk_new(4096),
		.tasks = g_array_new(false, false, sizeof(Vertex)),
		.gates = g_ptr_array_new(),
		.limits = g_array_set_size(g_array_new(false, true, sizeof(guint)), 1),
		.edges = g_array_new(false, false, sizeof(Edge)),
		.gates_by_id = g_hash_table_new(g_str_hash, g_str_equal),
		.gates_by_wave = g_hash_table_new(NULL, NULL),
		.gates_by_rank = g_hash_table_new(NULL, NULL),
		.lanes_by_stage = g_hash_table_new(g_str_hash, g_str_equal),
	};
	return dag;
}

void dag_free(Dag *dag)
{
	if (!dag)
		return;
	g_string_chunk_free(dag->strings);
	g_array_unref(dag->tasks);
	g_ptr_array_unref(dag->gates);
	g_array_unref(dag->limits);
	g_array_unref(dag->edges);
	g_hash_table_unref(dag->gates_by_id);
	g_hash_table_unref(dag->gates_by_wave);
	g_hash_table_unref(dag->gates_by_rank);
	g_hash_table_unref(dag->lanes_by_stage);
	g_free(dag->before.starts);
	g_free(dag->before.nodes);
	g_free(dag->after.starts);
	g_free(dag->after.nodes);
	g_free(dag->order);
	g_free(dag);
}

/* Joins the task that is being added to the table's gate for that key, and returns the gate. */
static guint join(Dag *dag, GHashTable *table, const void *key, bool waits)
{
	guint found = GPOINTER_TO_UINT(g_hash_table_lookup(table, key));
	if (!found) {
		char *id = table == dag->gates_by_id ? g_string_chunk_insert(dag->strings, key) : NULL;
		g_ptr_array_add(dag->gates, id);
		found = dag->gates->len;
		g_hash_table_insert(table, id ? id : (void *)key, GUINT_TO_POINTER(found));
	}
	g_array_append_vals(dag->edges, &(Edge){ dag->tasks->len, found - 1, waits }, 1);
	return found - 1;
}

/* Waves and stages are numbered from 1 here, and each waits for the one before. */
static void join_row(Dag *dag, GHashTable *table, int64_t place)
{
	if (place > 0)
		join(dag, table, GSIZE_TO_POINTER(place), false);
	if (place > 1)
		join(dag, table, GSIZE_TO_POINTER(place - 1), true);
}

static guint lane_of(Dag *dag, const Definition *definition)
{
	if (!definition->stage_limit || !definition->stage)
		return 0;
	guint found = GPOINTER_TO_UINT(g_hash_table_lookup(dag->lanes_by_stage, definition->stage));
	if (!found) {
		guint limit = (guint)MIN(definition->stage_limit, G_MAXINT);
		found = g_array_append_val(dag->limits, limit)->len;
		g_hash_table_insert(dag->lanes_by_stage,
				    g_string_chunk_insert(dag->strings, definition->stage),
				    GUINT_TO_POINTER(found));
	}
	return found - 1;
}

void dag_add(Dag *dag, const Definition *definition)
{
	const GPtrArray *named = definition->predecessors;
	guint own = join(dag, dag->gates_by_id, definition->id, false);
	for (guint i = 0; i < named->len; i++)
		join(dag, dag->gates_by_id, named->pdata[i], true);
	join_row(dag, dag->gates_by_wave, definition->wave + 1);
	join_row(dag, dag->gates_by_rank, definition->stage_rank);

	bool needs_success = definition->flags & FLAG_NEEDS_SUCCESS;
	Vertex vertex = {
		.id = dag->gates->pdata[own],
		.lane = lane_of(dag, definition),
		.heeds_named = needs_success,
		/* RushTI's files count on one region's failure not stopping another's next stage. */
		.heeds_barriers = needs_success && (definition_is_local(definition) || named->len == 0),
	};
	g_array_append_val(dag->tasks, vertex);
}

void dag_add_record(Dag *dag, const char *record)
{
	g_auto(Definition) definition = definition_decode(record);
	dag_add(dag, &definition);
}

guint dag_task_count(const Dag *dag)
{
	return dag->tasks->len;
}

guint dag_node_count(const Dag *dag)
{
	return dag->tasks->len + dag->gates->len;
}

static guint end_of(const Dag *dag, const Edge *edge, bool waiting_end)
{
	return edge->waits == waiting_end ? edge->task : dag->tasks->len + edge->gate;
}

static Side index_edges(const Dag *dag, bool by_waiting_end)
{
	const Edge *edges = (const Edge *)dag->edges->data;
	Side side = { g_new0(guint, dag_node_count(dag) + 1), g_new0(guint, dag->edges->len + 1) };
	for (guint i = 0; i < dag->edges->len; i++)
		side.starts[end_of(dag, &edges[i], by_waiting_end)]++;
	for (guint node = 0; node < dag_node_count(dag); node++)
		side.starts[node + 1] += side.starts[node];
	for (guint i = dag->edges->len; i-- > 0;)
		side.nodes[--side.starts[end_of(dag, &edges[i], by_waiting_end)]] =
			end_of(dag, &edges[i], !by_waiting_end);
	return side;
}

static Nodes neighbours(Side side, guint node)
{
	return (Nodes){ side.nodes + side.starts[node], side.starts[node + 1] - side.starts[node] };
}

Nodes dag_before(const Dag *dag, guint node)
{
	return neighbours(dag->before, node);
}

Nodes dag_after(const Dag *dag, guint node)
{
	return neighbours(dag->after, node);
}

static const Vertex *vertex_of(const Dag *dag, guint task)
{
	return &g_array_index(dag->tasks, Vertex, task);
}

static const char *id_of_gate(const Dag *dag, guint gate)
{
	return dag->gates->pdata[gate - dag->tasks->len];
}

const char *dag_id(const Dag *dag, guint task)
{
	return vertex_of(dag, task)->id;
}

static bool check_known(const Dag *dag, guint *culprit, GError **error)
{
	for (guint gate = dag_task_count(dag); gate < dag_node_count(dag); gate++) {
		if (dag_before(dag, gate).count > 0)
			continue;
		*culprit = dag_after(dag, gate).at[0];
		g_autofree char *id = show_excerpt(id_of_gate(dag, gate) ? id_of_gate(dag, gate) : "");
		return error_set(error, ERROR_INPUT, "unknown predecessor \"%s\": no task has that id", id);
	}
	return true;
}

/* Leaves in `waits` what each node still waits for, which is nothing unless a cycle holds it up. */
static bool sort(Dag *dag, guint *waits)
{
	guint sorted = 0;
	dag->order = g_new(guint, dag_node_count(dag) + 1);
	for (guint node = 0; node < dag_node_count(dag); node++)
		if ((waits[node] = dag_before(dag, node).count) == 0)
			dag->order[sorted++] = node;
	for (guint next = 0; next < sorted; next++) {
		Nodes after = dag_after(dag, dag->order[next]);
		for (guint i = 0; i < after.count; i++)
			if (--waits[after.at[i]] == 0)
				dag->order[sorted++] = after.at[i];
	}
	return sorted == dag_node_count(dag);
}

static guint held_up_by(const Dag *dag, const guint *waits, guint node)
{
	const guint *before = dag_before(dag, node).at;
	while (waits[*before] == 0)
		before++;
	return *before;
}

static guint task_in_cycle(const Dag *dag, const guint *waits)
{
	g_autofree bool *seen = g_new0(bool, dag_node_count(dag));
	guint node = 0;
	while (waits[node] == 0)
		node++;
	for (; !seen[node]; node = held_up_by(dag, waits, node))
		seen[node] = true;
	return node < dag_task_count(dag) ? node : held_up_by(dag, waits, node);
}

static bool refuse_cycle(const Dag *dag, const guint *waits, guint first, GError **error)
{
	g_autoptr(GString) cycle = g_string_new(NULL);
	guint length = 0;
	for (guint task = first; length == 0 || task != first; length++) {
		guint gate = held_up_by(dag, waits, task);
		if (length < CYCLE_SHOWN) {
			show_text_briefly(cycle, dag_id(dag, task), ID_SHOWN);
			g_string_append(cycle,
					id_of_gate(dag, gate) ? " -> " : " -> (its stage or a wait) -> ");
		}
		task = held_up_by(dag, waits, gate);
	}
	if (length > CYCLE_SHOWN)
		g_string_append_printf(cycle, "(%u more) -> ", length - CYCLE_SHOWN);
	show_text_briefly(cycle, dag_id(dag, first), ID_SHOWN);
	return error_set(error, ERROR_INPUT, "a cycle, in which each task waits for the next: %s",
			 cycle->str);
}

bool dag_close(Dag *dag, guint *culprit, GError **error)
{
	guint unwanted;
	culprit = culprit ? culprit : &unwanted;
	dag->before = index_edges(dag, true);
	dag->after = index_edges(dag, false);
	g_autofree guint *waits = g_new0(guint, dag_node_count(dag) + 1);
	if (!check_known(dag, culprit, error))
		return false;
	if (sort(dag, waits))
		return true;
	*culprit = task_in_cycle(dag, waits);
	return refuse_cycle(dag, waits, *culprit, error);
}

bool dag_gate_has_id(const Dag *dag, guint gate)
{
	return id_of_gate(dag, gate) != NULL;
}

bool dag_heeds(const Dag *dag, guint task, guint gate)
{
	const Vertex *vertex = vertex_of(dag, task);
	return id_of_gate(dag, gate) ? vertex->heeds_named : vertex->heeds_barriers;
}

guint dag_lane(const Dag *dag, guint task)
{
	return vertex_of(dag, task)->lane;
}

guint dag_lane_count(const Dag *dag)
{
	return dag->limits->len;
}

guint dag_lane_limit(const Dag *dag, guint lane)
{
	return g_array_index(dag->limits, guint, lane);
}

double *dag_heaviest_paths(const Dag *dag, const double *weights)
{
	double *paths = g_new0(double, dag_node_count(dag) + 1);
	for (guint place = dag_node_count(dag); place-- > 0;) {
		guint node = dag->order[place];
		Nodes after = dag_after(dag, node);
		for (guint i = 0; i < after.count; i++)
			paths[node] = MAX(paths[node], paths[after.at[i]]);
		paths[node] += node < dag_task_count(dag) ? weights[node] : 0;
	}
	return paths;
}
