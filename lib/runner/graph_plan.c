/* The part of graph.h that comes before the run: from the file to the manifest. */
#include "base/show.h"
#include "dimension/input.h"
#include "flow/binder.h"
#include "flow/expansion.h"
#include "runner/graph.h"

#include <inttypes.h>

static bool has_tm1_task(const Flow *flow)
{
	for (guint i = 0; i < flow->tasks->len; i++)
		if (definition_is_tm1(flow_task(flow, i)))
			return true;
	return false;
}

static bool adopt_settings(Options *options, const Flow *flow, GError **error)
{
	for (guint i = 0; i < flow->settings->len; i++) {
		const FlowSetting *setting = &g_array_index(flow->settings, FlowSetting, i);
		if (options->name && g_str_equal(setting->option, "name"))
			continue;
		if (!options_adopt(options, setting->option, setting->text, flow->origin, error)) {
			g_prefix_error(error, "its setting for --%s: ", setting->option);
			return flow_blame(flow, 0, error);
		}
	}
	return !has_tm1_task(flow) || options_favour_tm1(options, error);
}

static Flow *read_file(Options *options, GError **error)
{
	DimensionSpec spec = g_array_index(options->dimensions, DimensionSpec, 0);
	spec.file = options->task_file;
	g_autofree char *text =
		input_read_text(&(Input){ .spec = &spec, .providers = &(Providers){ 0 } }, error);
	g_autoptr(Flow) flow = text ? flow_parse(text, input_origin(&spec), error) : NULL;
	return flow && adopt_settings(options, flow, error) ? g_steal_pointer(&flow) : NULL;
}

Flow *graph_read(Options *options, GError **error)
{
	g_autoptr(Flow) flow = read_file(options, error);
	return graph_void_result(options, flow ? error : NULL) ? g_steal_pointer(&flow) : NULL;
}

typedef struct {
	Entry entry;
	size_t line;
} Planned;

typedef struct {
	Plan *plan;
	Binder *binder;
	GString *record;
	GStringChunk *records;
	GArray *planned;
} Planning;

static GPtrArray *ask_tm1(const char *instance, const char *mdx, void *context, GError **error)
{
	return tm1_list(((Planning *)context)->plan->tm1, instance, &(Tm1Set){ .mdx = mdx }, error);
}

static bool check_task(const Planning *planning, const Definition *task, const Entry *entry, GError **error)
{
	Plan *plan = planning->plan;
	Binding binding = plan_binding(plan, entry);
	if (definition_is_local(task))
		return binder_command(planning->binder, task, &binding, false, &plan->command, error);
	g_auto(Tm1Call) call = { 0 };
	return task->kind == KIND_NOTHING ||
	       (binder_call(planning->binder, task, &binding, false, &call, error) &&
		(plan->scope.options->dry_run || tm1_check_call(plan->tm1, &call, true, error)));
}

static bool take_task(const Definition *task, void *context, GError **error)
{
	Planning *planning = context;
	GString *record = planning->record;
	definition_encode(task, record);
	Entry entry = {
		.thread = ANY_THREAD,
		.records = g_string_chunk_insert_len(planning->records, record->str, (gssize)record->len),
		.size = record->len,
		.count = 1,
	};
	g_array_append_vals(planning->planned, &(Planned){ entry, task->line }, 1);
	return check_task(planning, task, &entry, error);
}

/* All that needs no server comes first. */
static bool adapt_tasks(const Planning *planning, GError **error)
{
	const Flow *flow = planning->plan->flow;
	for (guint i = 0; i < flow->tasks->len; i++) {
		Definition *task = flow_task(flow, i);
		binder_adapt(planning->binder, task);
		if (task->instance && !tm1_check_instance(planning->plan->tm1, task->instance, error))
			return flow_blame(flow, task->line, error);
	}
	return binder_check_used(planning->binder, error);
}

static bool expand_tasks(Planning *planning, GError **error)
{
	const Flow *flow = planning->plan->flow;
	g_autoptr(Expansion) expansion = expansion_new(&(ExpansionSetup){ ask_tm1, take_task, planning });
	for (guint i = 0; i < flow->tasks->len; i++)
		if (!expansion_add(expansion, flow_task(flow, i), error))
			return flow_blame(flow, flow_task(flow, i)->line, error);
	return true;
}

/* A task that was edited while it was in doubt stays in doubt. */
static bool check_is_not_other_work(Ledger *ledger, Entry *entry, GError **error)
{
	if (entry->earlier.run)
		return true;
	ledger_claim_element(ledger, entry->records, strlen(entry->records) + 1, false, &entry->earlier);
	if (!entry->earlier.run || entry->earlier.in_doubt)
		return true;
	g_autofree char *name = show_excerpt(entry->records);
	return error_set(error, ERROR_INPUT,
			 "run %" PRId64 " completed the task \"%s\" under this --once key with another "
			 "definition or date: give the same, or another key",
			 entry->earlier.run, name);
}

static bool claim_tasks(const Planning *planning, GError **error)
{
	const Plan *plan = planning->plan;
	Planned *first = (Planned *)planning->planned->data;
	const Planned *end = first + planning->planned->len;
	for (Planned *task = first; task < end; task++)
		ledger_claim_element(plan->ledger, task->entry.records, task->entry.size, true,
				     &task->entry.earlier);
	for (Planned *task = first; task < end; task++)
		if (!check_is_not_other_work(plan->ledger, &task->entry, error))
			return flow_blame(plan->flow, task->line, error);
	return true;
}

/* A real run does this when its tasks begin, so that a resume does too. */
static bool weigh_for_dry_run(Plan *plan, Store *past, GError **error)
{
	const Options *options = plan->scope.options;
	if (!options->dry_run || options->order != ORDER_LONGEST_FIRST)
		return true;
	g_autoptr(Roster) roster = roster_of_manifest(plan->manifest, error);
	g_autofree double *priorities = roster ? graph_priorities(roster, past, options->name, error) : NULL;
	if (priorities)
		g_array_append_vals(plan->weights, priorities, roster->entries->len);
	return priorities != NULL;
}

bool graph_plan(Plan *plan, Store *past, GError **error)
{
	g_autoptr(Binder) binder = binder_new(&plan->scope);
	g_autoptr(GString) record = g_string_new(NULL);
	g_autoptr(GStringChunk) records = g_string_chunk_new(4096);
	g_autoptr(GArray) planned = g_array_new(false, false, sizeof(Planned));
	Planning planning = { plan, binder, record, records, planned };
	if (!adapt_tasks(&planning, error) || !expand_tasks(&planning, error) ||
	    (plan->ledger && !claim_tasks(&planning, error)))
		return false;
	for (guint i = 0; i < planned->len; i++)
		manifest_add(plan->manifest, &g_array_index(planned, Planned, i).entry);
	g_array_set_size(plan->flow->tasks, 0);
	return weigh_for_dry_run(plan, past, error);
}

double *graph_priorities(const Roster *roster, Store *past, const char *name, GError **error)
{
	g_autoptr(GHashTable) durations = past && name ? past_durations(past, name, error) : NULL;
	return past && name && !durations ? NULL : roster_priorities(roster, durations);
}
