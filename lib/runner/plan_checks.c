/* The part of plan.h that refuses, before anything starts, what could not be carried out. */
#include "runner/plan.h"

#include "base/show.h"
#include "executor/srun_options.h"
#include "http/requests.h"
#include "runner/dealing.h"
#include "runner/library.h"

#include <inttypes.h>

enum {
	ELEMENT_SHOWN = 80,
};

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

static bool check_tm1_call(Plan *plan, const Binding *binding, GError **error)
{
	g_auto(Tm1Call) call = { 0 };
	return plan_tm1_call(plan, binding, false, &call, error) &&
	       tm1_check_call(plan->tm1, &call, true, error);
}

static bool check_task(Plan *plan, const Entry *entry, GError **error)
{
	const Options *options = plan->scope.options;
	Binding binding = plan_binding(plan, entry);
	binding.records = vault_record(plan->vault, entry->number, binding.records);
	if (options->url)
		return work_request(plan->work, &binding, false, error) != NULL;
	if (options->process)
		return check_tm1_call(plan, &binding, error);
	return options->persistent || options->call || options->task_file ||
	       work_command(plan->work, &binding, false, &plan->command, error);
}

/* A parameter that was forgotten keeps its default, with which every task may load everything. */
static bool check_process(Plan *plan, const Binding *binding, GError **error)
{
	const Options *options = plan->scope.options;
	g_auto(Tm1Call) call = { 0 };
	if (!plan_tm1_call(plan, binding, false, &call, error) ||
	    !tm1_check_call(plan->tm1, &call, false, error))
		return false;
	if (options->verb == VERB_SUBMIT || work_passes_share(plan->work) ||
	    !tm1_leaves_parameter(plan->tm1, &call))
		return true;
	if (options->verb == VERB_EACH)
		return error_set(error, ERROR_INPUT,
				 "process %s would not be told its element: give it one in a parameter, as "
				 "in -p 'pRegion={}'",
				 options->process);
	bool is_self = options->allocate == ALLOCATE_SELF;
	return (is_self && options_working_threads(options) == 1) ||
	       tm1_declares(plan->tm1, &call, "pThreadID") ||
	       error_set(
		       error, ERROR_INPUT,
		       "process %s would not be told its share, as it has no parameter pThreadID: give it %s",
		       options->process,
		       is_self ? "{share_index} and {share_count} with -p" : "{elements} with -p and --join");
}

bool plan_check_work(Plan *plan, GError **error)
{
	const Options *options = plan->scope.options;
	g_autofree char *blank = g_malloc0(g_strv_length((char **)plan->scope.fields) + 1);
	Binding binding = plan_binding(plan, &(Entry){ .thread = ANY_THREAD, .records = blank });
	if (options->launcher == LAUNCHER_SLURM && !srun_options_check(options->slurm_options, error))
		return false;
	if (options->call)
		return library_check(options->call, error);
	if (options->process)
		return check_process(plan, &binding, error);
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
bool plan_check_tasks(Plan *plan, Run *run, Store *past, GError **error)
{
	const Options *options = plan->scope.options;
	g_autoptr(GChecksum) shares =
		options->once && options->verb == VERB_RUN ? g_checksum_new(G_CHECKSUM_SHA256) : NULL;
	return manifest_visit(plan->manifest, inspect, &(Inspection){ plan, shares }, error) &&
	       check_key(plan, run, past, shares ? g_checksum_get_string(shares) : "", error);
}
