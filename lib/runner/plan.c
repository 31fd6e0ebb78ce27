#include "runner/plan.h"

#include "runner/graph.h"
#include "source/batcher.h"
#include "source/shares.h"

#include <inttypes.h>
#include <math.h>

Plan *plan_new(const Options *options, const Run *run)
{
	Plan *plan = g_new(Plan, 1);
	*plan = (Plan){
		.scope = { .options = options, .today = run->today },
		.folder = run->folder,
		.manifest = manifest_new(),
		.weights = g_array_new(false, false, sizeof(double)),
		.vault = options->url ? vault_new(options) : NULL,
		.tm1 = tm1_new(options),
		.command = { g_string_new(NULL), g_string_new(NULL) },
		.output_paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
	};
	return plan;
}

void plan_free(Plan *plan)
{
	if (!plan)
		return;
	work_free(plan->work);
	manifest_free(plan->manifest);
	ledger_free(plan->ledger);
	vault_free(plan->vault);
	tm1_free(plan->tm1);
	g_string_free(plan->command.arguments, true);
	g_string_free(plan->command.variables, true);
	g_array_unref(plan->weights);
	g_clear_pointer(&plan->progress, g_array_unref);
	g_hash_table_unref(plan->output_paths);
	g_free(plan);
}

static bool any_dimension(const Options *options, bool (*test)(const DimensionSpec *spec))
{
	for (guint i = 0; options->allocate != ALLOCATE_SELF && i < options->dimensions->len; i++)
		if (test(&g_array_index(options->dimensions, DimensionSpec, i)))
			return true;
	return false;
}

static bool is_from_file(const DimensionSpec *spec)
{
	return spec->file && !g_str_equal(spec->file, "-");
}

static bool is_from_command(const DimensionSpec *spec)
{
	return spec->command != NULL;
}

static bool is_nul_separated(const DimensionSpec *spec)
{
	return spec->nul_separated;
}

bool plan_reads_stdin(const Options *options)
{
	return any_dimension(options, spec_is_from_stdin);
}

bool plan_reads_file(const Options *options)
{
	return any_dimension(options, is_from_file);
}

bool plan_runs_command(const Options *options)
{
	return any_dimension(options, is_from_command);
}

char plan_separator(const Options *options)
{
	return any_dimension(options, is_nul_separated) ? '\0' : '\n';
}

Binding plan_binding(const Plan *plan, const Entry *entry)
{
	int first_thread = options_first_thread(plan->scope.options);
	return (Binding){
		.task = entry->number,
		.attempt = 1,
		.thread = entry->thread == ANY_THREAD ? first_thread : entry->thread,
		.records = entry->records,
		.count = entry->count,
	};
}

Progress plan_progress(const Plan *plan, int64_t task)
{
	return plan->progress && task < plan->progress->len ? g_array_index(plan->progress, Progress, task)
							    : (Progress){ 0 };
}

static GPtrArray *thread_parameters(const Options *options, int thread)
{
	GPtrArray *pairs = g_ptr_array_new_with_free_func(g_free);
	g_ptr_array_add(pairs, g_strdup("pThreadID"));
	g_ptr_array_add(pairs, g_strdup_printf("%d", thread));
	g_ptr_array_add(pairs, g_strdup("pMaxThreads"));
	g_ptr_array_add(pairs, g_strdup_printf("%" PRId64, options->threads));
	g_ptr_array_add(pairs, g_strdup("pDimPar"));
	g_ptr_array_add(pairs, g_strdup(g_array_index(options->dimensions, DimensionSpec, 0).name));
	return pairs;
}

bool plan_tm1_call(Plan *plan, const Binding *binding, bool for_display, Tm1Call *call, GError **error)
{
	const Options *options = plan->scope.options;
	*call = (Tm1Call){
		.instance = options->instance,
		.process = options->process,
		.parameters = work_parameters(plan->work, binding, for_display, error),
		.offers = options->verb == VERB_RUN ? thread_parameters(options, binding->thread) : NULL,
		.ok_status = options->ok_status,
		.safe_retry = options->safe_retry,
	};
	return call->parameters != NULL;
}

static double by_weight(const Entry *entry, void *plan)
{
	return g_array_index(((Plan *)plan)->weights, double, entry->number - 1);
}

/* What has never run may be the longest of all. */
static double by_duration(const Entry *entry, void *durations)
{
	g_autoptr(GString) elements = g_string_new(NULL);
	records_describe(elements, entry->records, entry->size, entry->count);
	void *ms;
	return durations && g_hash_table_lookup_extended(durations, elements->str, NULL, &ms)
		       ? (double)GPOINTER_TO_SIZE(ms)
		       : INFINITY;
}

static bool put_in_order(Plan *plan, Store *past, GError **error)
{
	const Options *options = plan->scope.options;
	if (!options_by_element(options) || options->order == ORDER_INPUT)
		return true;
	if (options->weight) {
		manifest_sort(plan->manifest, by_weight, plan);
		return true;
	}
	g_autoptr(GHashTable) durations = past ? past_durations(past, options->name, error) : NULL;
	if (past && !durations)
		return false;
	manifest_sort(plan->manifest, by_duration, durations);
	return true;
}

static bool deal(Plan *plan, const ElementList *list, GError **error)
{
	const Options *options = plan->scope.options;
	if (!options_by_element(options))
		return shares_add(plan->manifest, options, list, plan->ledger, plan->weights, error);
	bool weighs = options->weight && options->order == ORDER_LONGEST_FIRST;
	g_autofree double *weights = weighs ? element_list_weights(list, options->weight, error) : NULL;
	if (*error)
		return false;
	g_autoptr(Batcher) batcher =
		batcher_new(plan->manifest, (size_t)options->batch, plan->ledger, plan->vault);
	batcher_add_list(batcher, list, weights, plan->weights);
	return true;
}

static bool bind_work(Plan *plan, const Run *run, GError **error)
{
	plan->scope.fields = (const char *const *)run->fields;
	plan->work = work_new(&plan->scope, error);
	return plan->work != NULL;
}

static bool make(Plan *plan, Run *run, Store *past, const Providers *providers, GError **error)
{
	const Options *options = plan->scope.options;
	const DimensionSpec *specs = (const DimensionSpec *)options->dimensions->data;
	bool by_element = options_by_element(options);
	plan->streams = by_element && !options->dry_run && !options->detach &&
			options->order == ORDER_INPUT &&
			dimension_can_stream(specs, options->dimensions->len);

	g_autoptr(ElementList) list = NULL;
	if (!plan->streams && options->allocate != ALLOCATE_SELF) {
		list = dimension_load(specs, options->dimensions->len, by_element ? 0 : 1, providers, error);
		if (!list)
			return false;
		if (!by_element)
			list = options->process ? element_list_unique_to_tm1(list)
						: element_list_unique(list);
	}
	const char *const *fields = list && by_element
					    ? element_list_fields(list)
					    : (const char *const[]){ plan->flow ? "definition" : NULL, NULL };
	run->fields = g_strdupv((char **)fields);
	bool may_doubt = options->url || options->process || plan->flow;
	if (!bind_work(plan, run, error) || !plan_check_work(plan, error) ||
	    (past && run->once_key && !(plan->ledger = past_ledger(past, run, may_doubt, error))))
		return false;
	if (!plan->streams) {
		if (!(plan->flow ? graph_plan(plan, past, error) : deal(plan, list, error)) ||
		    !ledger_check_whole(plan->ledger, error))
			return false;
		g_clear_pointer(&plan->ledger, ledger_free);
	}
	return plan_check_tasks(plan, run, past, error) && put_in_order(plan, past, error);
}

bool plan_make(Plan *plan, Run *run, Store *past, const Providers *providers, GError **error)
{
	const Options *options = plan->scope.options;
	if (!make(plan, run, past, providers, error)) {
		g_clear_pointer(&plan->work, work_free);
		g_clear_pointer(&run->fields, g_strfreev);
		plan->scope.fields = NULL;
		return false;
	}
	/* Which threads of `pipe` get rows, and so a task, is not known yet. */
	bool deals_rows = options->verb == VERB_PIPE && !options->dry_run;
	if (deals_rows) {
		manifest_free(plan->manifest);
		plan->manifest = manifest_new();
	}
	run->task_count = manifest_count(plan->manifest);
	run->input_ended = !plan->streams && !deals_rows;
	return true;
}

bool plan_restore(Plan *plan, const Run *run, Store *store, GError **error)
{
	return bind_work(plan, run, error) && plan_check_work(plan, error) &&
	       (plan->progress = past_progress(store, run, plan->manifest, error));
}
