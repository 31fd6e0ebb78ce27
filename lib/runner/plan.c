#include "runner/plan.h"

#include "base/show.h"
#include "source/batcher.h"
#include "source/shares.h"
#include "store/past.h"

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

static bool is_from_stdin(const DimensionSpec *spec)
{
	return !spec->elements && !spec->range && !is_from_file(spec) && !is_from_command(spec);
}

static bool is_nul_separated(const DimensionSpec *spec)
{
	return spec->nul_separated;
}

bool plan_reads_stdin(const Options *options)
{
	return any_dimension(options, is_from_stdin);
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
	int first_thread = plan->scope.options->main_works ? 0 : 1;
	return (Binding){
		.task = entry->number,
		.attempt = 1,
		.thread = entry->thread == ANY_THREAD ? first_thread : entry->thread,
		.records = entry->records,
		.count = entry->count,
	};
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
	Command command;
	GChecksum *shares;
} Inspection;

static bool inspect(const Entry *entry, void *context, GError **error)
{
	Inspection *inspection = context;
	Plan *plan = inspection->plan;
	if (inspection->shares) {
		g_autofree char *head = g_strdup_printf("%d %zu ", entry->thread, entry->size);
		g_checksum_update(inspection->shares, (const guchar *)head, -1);
		g_checksum_update(inspection->shares, (const guchar *)entry->records, (gssize)entry->size);
	}
	Binding binding = plan_binding(plan, entry);
	if (!plan->scope.options->persistent &&
	    !work_command(plan->work, &binding, false, &inspection->command, error))
		return blame(entry, error);
	return plan_claim_output(plan, entry, error);
}

/* Under `run` the shares are part of what a --once key stands for. */
static bool inspect_all(Plan *plan, Run *run, GError **error)
{
	const Options *options = plan->scope.options;
	g_autoptr(GString) arguments = g_string_new(NULL);
	g_autoptr(GString) variables = g_string_new(NULL);
	g_autoptr(GChecksum) shares =
		options->once && options->verb == VERB_RUN ? g_checksum_new(G_CHECKSUM_SHA256) : NULL;
	if (!manifest_visit(plan->manifest, inspect, &(Inspection){ plan, { arguments, variables }, shares },
			    error))
		return false;
	if (!options->once)
		return true;
	g_autofree char *work = work_fingerprint(&plan->scope);
	g_free(run->fingerprint);
	run->fingerprint = g_strdup_printf("%s%s %s", work, options->output_file ? options->output_file : "",
					   shares ? g_checksum_get_string(shares) : "");
	return true;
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
	if (options->verb != VERB_EACH || options->order == ORDER_INPUT)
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
	if (options->verb == VERB_RUN)
		return shares_add(plan->manifest, options, list, plan->ledger, plan->weights, error);
	bool weighs = options->weight && options->order == ORDER_LONGEST_FIRST;
	g_autofree double *weights = weighs ? element_list_weights(list, options->weight, error) : NULL;
	if (*error)
		return false;
	g_autoptr(Batcher) batcher = batcher_new(plan->manifest, (size_t)options->batch, plan->ledger);
	batcher_add_list(batcher, list, weights, plan->weights);
	return true;
}

static bool bind_work(Plan *plan, const Run *run, GError **error)
{
	plan->scope.fields = (const char *const *)run->fields;
	plan->work = work_new(&plan->scope, error);
	return plan->work != NULL;
}

static bool make(Plan *plan, Run *run, Store *past, ListCommand run_command, void *context, GError **error)
{
	const Options *options = plan->scope.options;
	const DimensionSpec *specs = (const DimensionSpec *)options->dimensions->data;
	bool by_element = options->verb == VERB_EACH;
	plan->streams = by_element && !options->dry_run && options->order == ORDER_INPUT &&
			dimension_can_stream(specs, options->dimensions->len);

	g_autoptr(ElementList) list = NULL;
	if (!plan->streams && options->allocate != ALLOCATE_SELF) {
		list = dimension_load(specs, options->dimensions->len, by_element ? 0 : 1, run_command,
				      context, error);
		if (!list)
			return false;
		if (!by_element)
			list = element_list_unique(list);
	}
	run->fields = list && by_element ? g_strdupv((char **)element_list_fields(list)) : g_new0(char *, 1);
	if (!bind_work(plan, run, error) ||
	    (past && run->once_key && !(plan->ledger = past_ledger(past, run, error))))
		return false;
	if (!plan->streams) {
		if (!deal(plan, list, error))
			return false;
		g_clear_pointer(&plan->ledger, ledger_free);
	}
	return inspect_all(plan, run, error) &&
	       (!past || !run->once_key || past_check_fingerprint(past, run, error)) &&
	       put_in_order(plan, past, error);
}

bool plan_make(Plan *plan, Run *run, Store *past, ListCommand run_command, void *context, GError **error)
{
	if (!make(plan, run, past, run_command, context, error)) {
		g_clear_pointer(&plan->work, work_free);
		g_clear_pointer(&run->fields, g_strfreev);
		plan->scope.fields = NULL;
		return false;
	}
	run->task_count = manifest_count(plan->manifest);
	run->input_ended = !plan->streams;
	return true;
}

bool plan_restore(Plan *plan, const Run *run, Store *store, GError **error)
{
	return bind_work(plan, run, error) &&
	       (plan->progress = past_progress(store, run, plan->manifest, error));
}
