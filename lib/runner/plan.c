#include "runner/plan.h"

#include "base/show.h"
#include "executor/srun_options.h"
#include "http/requests.h"
#include "runner/dealing.h"
#include "runner/graph.h"
#include "runner/library.h"
#include "source/batcher.h"
#include "source/shares.h"

#include <inttypes.h>
#include <math.h>

enum {
	ELEMENT_SHOWN = 80,
};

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

/* Always false. */
static bool blame(const Entry *entry, GError **error)
{
	g_autoptr(GString) culprit = g_string_new(NULL);
	if (entry->thread == ANY_THREAD)
		show_text_briefly(g_string_append(culprit, "element "), entry->records, ELEMENT_SHOWN);
	else
		g_string_printf(culprit, "thread %d", entry->thread);
	g_prefix_error(error, "%s: ", culprit->str);
	return false;
}

bool plan_claim_output(Plan *plan, const Entry *entry, GError **error)
{
	if (!plan->scope.options->output_file)
		return true;
	Binding binding = plan_binding(plan, entry);
	g_autofree char *path = work_output_path(plan->work, &binding, error);
	if (!path)
		return blame(entry, error);
	g_autofree char *plain = g_canonicalize_filename(path, plan->folder);
	size_t other = GPOINTER_TO_SIZE(g_hash_table_lookup(plan->output_paths, plain));
	if (other)
		return error_set(error, ERROR_INPUT,
				 "--output-file: tasks %zu and %" PRId64 " would both write %s", other,
				 entry->number, path);
	g_hash_table_insert(plan->output_paths, g_steal_pointer(&plain), GSIZE_TO_POINTER(entry->number));
	return true;
}

typedef struct {
	Plan *plan;
	GChecksum *shares;
} Inspection;

static bool check_tm1_call(Plan *plan, const Binding *binding, bool with_values, GError **error)
{
	g_auto(Tm1Call) call = { 0 };
	return plan_tm1_call(plan, binding, false, &call, error) &&
	       tm1_check_call(plan->tm1, &call, with_values, error);
}

static bool check_task(Plan *plan, const Entry *entry, GError **error)
{
	const Options *options = plan->scope.options;
	Binding binding = plan_binding(plan, entry);
	binding.records = vault_record(plan->vault, entry->number, binding.records);
	if (options->url)
		return work_request(plan->work, &binding, false, error) != NULL;
	if (options->process)
		return check_tm1_call(plan, &binding, true, error);
	return options->persistent || options->call || options->task_file ||
	       work_command(plan->work, &binding, false, &plan->command, error);
}

/* A process has only its parameters to tell it from the run's other tasks, and with none may load everything.
 */
static bool check_process_gets_share(Plan *plan, GError **error)
{
	const Options *options = plan->scope.options;
	if (options->verb == VERB_SUBMIT || work_passes_share(plan->work))
		return true;
	if (options->verb == VERB_EACH)
		return error_set(error, ERROR_INPUT,
				 "process %s would not be told its element: give it one in a parameter, as "
				 "in -p 'pRegion={}'",
				 options->process);
	Tm1Call call = { .instance = options->instance, .process = options->process };
	bool is_self = options->allocate == ALLOCATE_SELF;
	return (is_self && scope_share_count(&plan->scope) == 1) ||
	       tm1_declares(plan->tm1, &call, "pThreadID") ||
	       error_set(
		       error, ERROR_INPUT,
		       "process %s would not be told its share, as it has no parameter pThreadID: give it %s",
		       options->process,
		       is_self ? "{share_index} and {share_count} with -p" : "{elements} with -p and --join");
}

/* What can be told of the WORK without a task. */
static bool check_work(Plan *plan, GError **error)
{
	const Options *options = plan->scope.options;
	g_autofree char *blank = g_malloc0(g_strv_length((char **)plan->scope.fields) + 1);
	Binding binding = plan_binding(plan, &(Entry){ .thread = ANY_THREAD, .records = blank });
	if (options->launcher == LAUNCHER_SLURM && !srun_options_check(options->slurm_options, error))
		return false;
	if (options->call)
		return library_check(options->call, error);
	if (options->process)
		return check_tm1_call(plan, &binding, false, error) && check_process_gets_share(plan, error);
	if (options->url && *options->url != '{' && !work_request(plan->work, &binding, true, error))
		return false;
	return (!options->url || requests_check(options, error)) &&
	       (options->verb != VERB_PIPE || dealing_check(options, error));
}

static bool inspect(const Entry *entry, void *context, GError **error)
{
	Inspection *inspection = context;
	Plan *plan = inspection->plan;
	if (inspection->shares) {
		g_autofree char *head = g_strdup_printf("%d %zu ", entry->thread, entry->size);
		g_checksum_update(inspection->shares, (const guchar *)head, -1);
		g_checksum_update(inspection->shares, (const guchar *)entry->records, (gssize)entry->size);
	}
	return entry_is_done(entry) || check_task(plan, entry, error) ? plan_claim_output(plan, entry, error)
								      : blame(entry, error);
}

static bool check_key(Plan *plan, Run *run, Store *past, const char *shares, GError **error)
{
	if (!run->once_key)
		return true;
	g_autofree char *work = work_fingerprint(&plan->scope, plan->folder);
	g_free(run->fingerprint);
	run->fingerprint = g_strconcat(work, " ", shares, NULL);
	return !past || past_check_fingerprint(past, run, error);
}

bool plan_check_key(Plan *plan, Run *run, Store *past, GError **error)
{
	return check_key(plan, run, past, "", error);
}

/* Under `run` the shares are part of what a --once key stands for. */
static bool inspect_all(Plan *plan, Run *run, Store *past, GError **error)
{
	const Options *options = plan->scope.options;
	g_autoptr(GChecksum) shares =
		options->once && options->verb == VERB_RUN ? g_checksum_new(G_CHECKSUM_SHA256) : NULL;
	return manifest_visit(plan->manifest, inspect, &(Inspection){ plan, shares }, error) &&
	       check_key(plan, run, past, shares ? g_checksum_get_string(shares) : "", error);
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
	if (!bind_work(plan, run, error) || !check_work(plan, error) ||
	    (past && run->once_key && !(plan->ledger = past_ledger(past, run, may_doubt, error))))
		return false;
	if (!plan->streams) {
		if (!(plan->flow ? graph_plan(plan, past, error) : deal(plan, list, error)) ||
		    !ledger_check_whole(plan->ledger, error))
			return false;
		g_clear_pointer(&plan->ledger, ledger_free);
	}
	return inspect_all(plan, run, past, error) && put_in_order(plan, past, error);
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
	return bind_work(plan, run, error) && check_work(plan, error) &&
	       (plan->progress = past_progress(store, run, plan->manifest, error));
}
