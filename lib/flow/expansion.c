#include "flow/expansion.h"

#include "base/show.h"

struct Expansion {
	ExpansionSetup setup;
	GHashTable *sets; /* members, by instance and MDX */
	size_t total;
};

/* One of a task's sets. */
typedef struct {
	guint parameter;
	const GPtrArray *members;
	size_t stride; /* how many combinations pass before its member changes */
} Axis;

Expansion *expansion_new(const ExpansionSetup *setup)
{
	Expansion *expansion = g_new0(Expansion, 1);
	expansion->setup = *setup;
	expansion->sets =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
	return expansion;
}

void expansion_free(Expansion *expansion)
{
	if (!expansion)
		return;
	g_hash_table_unref(expansion->sets);
	g_free(expansion);
}

static const GPtrArray *members_of(Expansion *expansion, const char *instance, const TaskParameter *set,
				   GError **error)
{
	g_autofree char *key = g_strconcat(instance, "\n", set->value, NULL);
	GPtrArray *members = g_hash_table_lookup(expansion->sets, key);
	if (members)
		return members;
	members = expansion->setup.list(instance, set->value, expansion->setup.context, error);
	if (members) {
		g_hash_table_insert(expansion->sets, g_steal_pointer(&key), members);
	} else {
		g_autofree char *name = show_excerpt(set->name);
		g_prefix_error(error, "%s*: ", name);
	}
	return members;
}

/* Sets *count to the number of combinations, or to one more than a flow may have. */
static bool find_axes(Expansion *expansion, const Definition *task, GArray *axes, size_t *count,
		      GError **error)
{
	*count = 1;
	for (guint i = task->parameters->len; i-- > 0;) {
		const TaskParameter *parameter = definition_parameter(task, i);
		if (parameter->form != FORM_SET)
			continue;
		Axis axis = { i, members_of(expansion, task->instance, parameter, error), *count };
		if (!axis.members)
			return false;
		g_array_prepend_val(axes, axis);
		*count = MIN((uint64_t)*count * axis.members->len, MOST_FLOW_TASKS + 1);
	}
	return true;
}

static bool take_combinations(const Expansion *expansion, const Definition *task, const GArray *axes,
			      size_t count, GError **error)
{
	g_autoptr(GString) name = g_string_new(NULL);
	g_autoptr(GArray) parameters = g_array_new(false, false, sizeof(TaskParameter));
	Definition one = *task;
	one.parameters = g_array_append_vals(parameters, task->parameters->data, task->parameters->len);
	for (size_t combination = 0; combination < count; combination++) {
		g_string_assign(name, task->id);
		for (guint i = 0; i < axes->len; i++) {
			const Axis *axis = &g_array_index(axes, Axis, i);
			TaskParameter *parameter = definition_parameter(&one, axis->parameter);
			parameter->value =
				axis->members->pdata[combination / axis->stride % axis->members->len];
			parameter->form = FORM_MEMBER;
			g_string_append(g_string_append_c(name, i ? ',' : '['), parameter->value);
		}
		one.name = g_string_append_c(name, ']')->str;
		if (!expansion->setup.take(&one, expansion->setup.context, error))
			return false;
	}
	return true;
}

bool expansion_add(Expansion *expansion, const Definition *task, GError **error)
{
	g_autoptr(GArray) axes = g_array_new(false, false, sizeof(Axis));
	size_t count;
	if (!find_axes(expansion, task, axes, &count, error))
		return false;
	expansion->total += MAX(count, 1);
	if (expansion->total > MOST_FLOW_TASKS)
		return error_set(error, ERROR_INPUT,
				 "with its sets expanded, a flow can have at most %d tasks", MOST_FLOW_TASKS);
	if (axes->len > 0 && count > 0)
		return take_combinations(expansion, task, axes, count, error);
	if (count > 0)
		return expansion->setup.take(task, expansion->setup.context, error);
	g_autofree char *name = g_strconcat(task->id, "[]", NULL);
	Definition nothing = *task;
	nothing.name = name;
	nothing.kind = KIND_NOTHING;
	return expansion->setup.take(&nothing, expansion->setup.context, error);
}
