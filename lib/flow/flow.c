#include "flow/flow.h"

#include "flow/dag.h"
#include "flow/readers.h"

#include <string.h>

char *flow_keep(Flow *flow, const char *text)
{
	return g_string_chunk_insert(flow->strings, text);
}

Definition *flow_task(const Flow *flow, guint index)
{
	return &g_array_index(flow->tasks, Definition, index);
}

bool flow_blame(const Flow *flow, size_t line, GError **error)
{
	if (line)
		g_prefix_error(error, "%s:%zu: ", flow->origin, line);
	else
		g_prefix_error(error, "%s: ", flow->origin);
	return false;
}

/* A task with no id has its number for one. */
static bool name_task(Flow *flow, guint index, GHashTable *ids, GError **error)
{
	Definition *task = flow_task(flow, index);
	if (!task->id) {
		g_autofree char *number = g_strdup_printf("%u", index + 1);
		if (g_hash_table_contains(ids, number))
			return error_set(error, ERROR_INPUT,
					 "the task needs an id, as its number, %s, is the id of another",
					 number);
		task->id = flow_keep(flow, number);
	}
	task->name = task->id;
	return true;
}

/* RushTI writes 0 for none. Here it may also be another task's id. */
static void drop_zeros(Definition *task, GHashTable *ids)
{
	if (g_hash_table_contains(ids, "0") && g_strcmp0(task->id, "0") != 0)
		return;
	guint kept = 0;
	for (guint i = 0; i < task->predecessors->len; i++)
		if (!g_str_equal(task->predecessors->pdata[i], "0"))
			task->predecessors->pdata[kept++] = task->predecessors->pdata[i];
	g_ptr_array_set_size(task->predecessors, (gint)kept);
}

static bool settle_ids(Flow *flow, GError **error)
{
	g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < flow->tasks->len; i++)
		if (flow_task(flow, i)->id)
			g_hash_table_add(ids, (char *)flow_task(flow, i)->id);
	for (guint i = 0; i < flow->tasks->len; i++) {
		if (!name_task(flow, i, ids, error))
			return flow_blame(flow, flow_task(flow, i)->line, error);
		drop_zeros(flow_task(flow, i), ids);
	}
	return true;
}

static bool check_graph(const Flow *flow, GError **error)
{
	if (flow->tasks->len == 0)
		return error_set(error, ERROR_INPUT, "it has no tasks") || flow_blame(flow, 0, error);
	g_autoptr(Dag) dag = dag_new();
	for (guint i = 0; i < flow->tasks->len; i++)
		dag_add(dag, flow_task(flow, i));
	guint culprit;
	return dag_close(dag, &culprit, error) || flow_blame(flow, flow_task(flow, culprit)->line, error);
}

static bool is_json(const char *text, const char *origin)
{
	const char *extension = strrchr(origin, '.');
	char first = text[strspn(text, " \t\r\n")];
	return first == '{' || first == '[' || (extension && g_ascii_strcasecmp(extension, ".json") == 0);
}

Flow *flow_parse(const char *text, const char *origin, GError **error)
{
	g_autoptr(Flow) flow = g_new(Flow, 1);
	*flow = (Flow){
		.tasks = g_array_new(false, false, sizeof(Definition)),
		.settings = g_array_new(false, false, sizeof(FlowSetting)),
		.strings = g_string_chunk_new(4096),
	};
	g_array_set_clear_func(flow->tasks, (GDestroyNotify)definition_clear);
	flow->origin = flow_keep(flow, origin);
	bool is_sound = (is_json(text, origin) ? json_file_read : text_file_read)(flow, text, error) &&
			settle_ids(flow, error) && check_graph(flow, error);
	return is_sound ? g_steal_pointer(&flow) : NULL;
}

void flow_free(Flow *flow)
{
	if (!flow)
		return;
	g_array_unref(flow->tasks);
	g_array_unref(flow->settings);
	g_string_chunk_free(flow->strings);
	g_free(flow);
}
