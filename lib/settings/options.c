#include "settings/options.h"

#include "base/cpus.h"
#include "settings/command_line.h"
#include "settings/dimensions.h"
#include "settings/files.h"
#include "settings/resolve.h"
#include "settings/rules.h"
#include "settings/verb.h"

#include <inttypes.h>

enum {
	USUAL_REQUESTS = 16,
	USUAL_TM1_THREADS = 4,
};

/* Where the values of an option that may be repeated go, or NULL. */
static GPtrArray **list_of(Options *options, const Option *option)
{
	return option_repeats(option) && option->group != GROUP_DIMENSION
		       ? G_STRUCT_MEMBER_P(options, option->field)
		       : NULL;
}

Options *resolve_begin(Verb verb)
{
	Options *options = g_new0(Options, 1);
	options->verb = verb;
	options->operands = g_ptr_array_new_with_free_func(g_free);
	options->settings_paths = g_ptr_array_new_with_free_func(g_free);
	options->dimensions = dimensions_new();
	options->assignments = assignments_new();
	for (const Option *option = option_table; option < option_table_end; option++) {
		if (list_of(options, option))
			*list_of(options, option) = g_ptr_array_new();
		if (option_preset(option, verb))
			assignments_impose(options->assignments, option, option_preset(option, verb),
					   (Place){ .layer = LAYER_PRESET, .origin = ORIGIN_PRESET });
	}
	return options;
}

void resolve_store_fields(Options *options)
{
	const Assignments *assignments = options->assignments;
	for (const Option *option = option_table; option < option_table_end; option++)
		if (list_of(options, option))
			g_ptr_array_set_size(*list_of(options, option), 0);
	for (guint i = 0; i < assignments->all->len; i++) {
		const Assignment *said = assignments->all->pdata[i];
		if (said->option->group != GROUP_DIMENSION && assignments_holds(assignments, said))
			value_store(said->option, &said->value, options);
	}
}

static int64_t usual_children(const Options *options)
{
	if (options->verb == VERB_SUBMIT)
		return 1;
	if (options->verb == VERB_HTTP)
		return USUAL_REQUESTS;
	return assignments_get(options->assignments, "process") ? USUAL_TM1_THREADS : cpus_available();
}

/* What is worked out becomes an assignment, so that it is listed and saved. */
static bool settle_threads(const Options *options, GError **error)
{
	Assignments *assignments = options->assignments;
	const Assignment *children = assignments_get(assignments, "children");
	const Assignment *threads = assignments_get_on(assignments, "threads");
	const Assignment *main_works = assignments_get(assignments, "main-works");
	if (!threads && children->value.number == 0) {
		g_autofree char *count = g_strdup_printf("%" PRId64, usual_children(options));
		assignments_impose(assignments, children->option, count, children->place);
	}
	if (threads && threads->value.number == 1 && !main_works->value.number) {
		if (main_works->place.layer == LAYER_COMMAND_LINE)
			return error_set(error, ERROR_INPUT,
					 "--no-main-works leaves nobody to work, with only 1 thread");
		assignments_impose(assignments, main_works->option, "yes", threads->place);
	}
	return true;
}

/* A job is a run of one task, whose output goes to its log as it comes, unless it may have to be taken back.
 */
static void shape_job(Options *options)
{
	options->queue_limit = options->children;
	options->children = 1;
	options->live = !options->output_file && !options->retries;
}

bool resolve_finish(Options *options, GError **error)
{
	if (!rules_settle_conflicts(options->assignments, error))
		return false;
	if (option_is_for(option_find("children"), options->verb) && !settle_threads(options, error))
		return false;
	resolve_store_fields(options);
	if (options->threads)
		options->children = options->threads - 1;
	if (options->verb == VERB_SUBMIT)
		shape_job(options);
	options->threads = options->children + 1;
	/* A library is loaded once for each thread anyway. */
	options->persistent &= !options->call;
	const VerbInfo *verb = verb_info(options->verb);
	if (verb->starts_tasks && !verb->takes_list)
		options->allocate = ALLOCATE_SELF;
	g_array_set_size(options->dimensions, 0);
	if (verb->starts_tasks && !dimensions_gather(options, error))
		return false;
	return rules_check_needs(options, error);
}

static Options *options_for_help(Verb verb)
{
	Options *options = resolve_begin(verb);
	files_settle_state(options->assignments);
	resolve_store_fields(options);
	options->help = true;
	return options;
}

Options *options_plain(Verb verb, const char *state)
{
	Options *options = resolve_begin(verb);
	assignments_impose(options->assignments, option_find("state"), state,
			   (Place){ .layer = LAYER_COMMAND_LINE, .origin = ORIGIN_COMMAND_LINE });
	resolve_store_fields(options);
	return options;
}

Options *options_parse(Verb verb, char *const *words, GError **error)
{
	g_autoptr(Options) options = resolve_begin(verb);
	g_autoptr(GError) problem = NULL;
	bool understood = command_line_read(options, words, &problem);
	/* Once the words are understood, a -h that was another option's value is known for what it is. */
	bool help = understood && verb != VERB_NOTIFY
			    ? assignments_get_on(options->assignments, "help") != NULL
			    : command_line_asks_help(verb, words);
	if (help)
		return options_for_help(verb);
	if (!understood) {
		g_propagate_error(error, g_steal_pointer(&problem));
		return NULL;
	}
	if (verb != VERB_NOTIFY && !files_read(options, error))
		return NULL;
	const Assignment *name = assignments_get(options->assignments, "name");
	if (name)
		assignments_admit_run(options->assignments, name->text);
	files_settle_state(options->assignments);
	return resolve_finish(options, error) ? g_steal_pointer(&options) : NULL;
}

bool options_adopt(Options *options, const char *key, const char *text, const char *origin, GError **error)
{
	Assignments *assignments = options->assignments;
	if (!assignments_add(assignments, option_find(key), text, (Place){ LAYER_TASK_FILE, origin, NULL },
			     error))
		return false;
	const Assignment *name = assignments_get(assignments, "name");
	if (name && g_str_equal(key, "name"))
		assignments_admit_run(assignments, name->text);
	return resolve_finish(options, error);
}

bool options_favour_tm1(Options *options, GError **error)
{
	const Assignment *children = assignments_get(options->assignments, "children");
	if (children->place.layer != LAYER_PRESET || assignments_get_on(options->assignments, "threads"))
		return true;
	g_autofree char *count = g_strdup_printf("%d", USUAL_TM1_THREADS);
	assignments_impose(options->assignments, children->option, count, children->place);
	return resolve_finish(options, error);
}

bool options_by_element(const Options *options)
{
	return options->verb == VERB_EACH || options->verb == VERB_HTTP;
}

bool options_have_workers(const Options *options)
{
	return options->persistent || options->call;
}

int options_first_thread(const Options *options)
{
	return options->main_works ? 0 : 1;
}

int options_working_threads(const Options *options)
{
	return (int)options->children + 1 - options_first_thread(options);
}

Keep options_keep_for(const Options *options, const char *name)
{
	return assignments_for_run(options->assignments, option_find("keep"), name)->value.keep;
}

void options_free(Options *options)
{
	if (!options)
		return;
	g_ptr_array_unref(options->operands);
	g_ptr_array_unref(options->settings_paths);
	for (const Option *option = option_table; option < option_table_end; option++)
		if (list_of(options, option))
			g_ptr_array_unref(*list_of(options, option));
	g_array_unref(options->dimensions);
	g_strfreev(options->command);
	g_bytes_unref(options->body_file);
	g_free(options->body_digest);
	assignments_free(options->assignments);
	g_free(options);
}
