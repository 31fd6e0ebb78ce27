#include "settings/rules.h"

#include "settings/verb.h"

typedef struct {
	const char *one, *other, *reason;
} Conflict;

#define FILES_ARE_PLAIN "each file holds its task's output unchanged"
#define OUTPUT_IS_MERGED "the output is the whole run's"
#define PROGRESS_IS_WHOLE "the progress is that of the whole run"
#define RECORDS_ARE_WHOLE "each line is one whole record of JSON"

static const Conflict conflicts[] = {
	{ "children", "threads", "both say how many threads there are" },
	{ "live", "retries", "lines that were passed on cannot be taken back for another attempt" },
	{ "live", "keep-order", "lines go out either as they come or in order" },
	{ "live", "output-file", "a file appears only once its task has succeeded" },
	{ "tag", "output-file", FILES_ARE_PLAIN },
	{ "one-header", "output-file", FILES_ARE_PLAIN },
	{ "jsonl", "live", RECORDS_ARE_WHOLE },
	{ "jsonl", "tag", RECORDS_ARE_WHOLE },
	{ "jsonl", "one-header", RECORDS_ARE_WHOLE },
	{ "jsonl", "output-file", FILES_ARE_PLAIN },
	{ "restart", "retries", "a job that is restarted has attempts without number" },
	{ "json", "csv", "both say how to print" },
	{ "watch", "json", "the progress is for people to read" },
	{ "watch", "csv", "the progress is for people to read" },
	{ "watch", "task", PROGRESS_IS_WHOLE },
	{ "watch", "thread", PROGRESS_IS_WHOLE },
	{ "watch", "state-is", PROGRESS_IS_WHOLE },
	{ "follow", "json", "JSON is printed whole" },
	{ "output", "json", "the output is printed as it is" },
	{ "output", "task", OUTPUT_IS_MERGED },
	{ "output", "thread", OUTPUT_IS_MERGED },
	{ "persistent", "process", "TM1 runs a process once for each call" },
	{ "ok-exit", "process", "a TM1 process has no exit status: use --ok-status" },
	{ "output-file", "process", "a TM1 process prints nothing" },
	{ "launcher", "process", "a TM1 process runs on its server" },
	{ "persistent", "batch", "a persistent worker takes one element at a time" },
};

static bool refuse_pair(const Assignment *one, const Assignment *other, const char *reason, GError **error)
{
	g_autofree char *first = assignment_label(one);
	g_autofree char *second = assignment_label(other);
	return error_set(error, ERROR_INPUT, "%s cannot go with %s: %s", first, second, reason);
}

static void turn_off(Assignments *assignments, const Assignment *loser, const Assignment *winner)
{
	const Option *option = loser->option;
	const char *off = option->none ? option->none : option->type == TYPE_SWITCH ? "no" : option->preset;
	assignments_impose(assignments, option, off, winner->place);
}

static bool settle(Assignments *assignments, const Assignment *one, const Assignment *other,
		   const char *reason, GError **error)
{
	bool one_wins = one->place.layer > other->place.layer;
	const Assignment *loser = one_wins ? other : one;
	/* Only a setting can give way: a resume keeps its run's WORK. */
	if (one->place.layer == other->place.layer || !(loser->option->flags & SETTING))
		return refuse_pair(one, other, reason, error);
	turn_off(assignments, loser, one_wins ? one : other);
	return true;
}

/* The live conflict whose stronger side is strongest, so that an option that loses defeats no other. */
static const Conflict *next_conflict(const Assignments *assignments)
{
	const Conflict *next = NULL;
	Layer strongest = LAYER_PRESET;
	for (size_t i = 0; i < G_N_ELEMENTS(conflicts); i++) {
		const Assignment *one = assignments_get_on(assignments, conflicts[i].one);
		const Assignment *other = one ? assignments_get_on(assignments, conflicts[i].other) : NULL;
		if (other && (!next || MAX(one->place.layer, other->place.layer) > strongest)) {
			next = &conflicts[i];
			strongest = MAX(one->place.layer, other->place.layer);
		}
	}
	return next;
}

static bool needs_list(const Option *option)
{
	if (option->group == GROUP_DIMENSION)
		return !g_str_equal(option->name, "dimension");
	return g_str_equal(option->name, "by") || g_str_equal(option->name, "weight");
}

static bool settle_self_allocation(Assignments *assignments, GError **error)
{
	for (const Option *option = option_table; option < option_table_end; option++) {
		const Assignment *rule = assignments_get(assignments, "allocate");
		if (rule->value.number != ALLOCATE_SELF)
			break;
		const Assignment *said =
			needs_list(option) ? assignments_get_on(assignments, option->name) : NULL;
		if (said && !settle(assignments, rule, said, "under --allocate self there is no list", error))
			return false;
	}
	return true;
}

bool rules_settle_conflicts(Assignments *assignments, GError **error)
{
	/* "auto" asks for nothing, but must still beat a weaker number of threads. */
	const Assignment *children = assignments_get(assignments, "children");
	const Assignment *threads = assignments_get_on(assignments, "threads");
	if (threads && children->place.layer > threads->place.layer)
		turn_off(assignments, threads, children);
	for (const Conflict *conflict; (conflict = next_conflict(assignments));)
		if (!settle(assignments, assignments_get(assignments, conflict->one),
			    assignments_get(assignments, conflict->other), conflict->reason, error))
			return false;
	return settle_self_allocation(assignments, error);
}

static bool was_typed(const Options *options, const char *name)
{
	const Assignment *said = assignments_get(options->assignments, name);
	return said && said->place.layer == LAYER_COMMAND_LINE;
}

static bool refuse(const Options *options, const char *name, const char *complaint, GError **error)
{
	g_autofree char *label = assignment_label(assignments_get(options->assignments, name));
	return error_set(error, ERROR_INPUT, "%s%s", label, complaint);
}

static bool check_work(const Options *options, GError **error)
{
	const VerbInfo *verb = verb_info(options->verb);
	int given = !!options->command + !!options->shell + !!options->call + !!options->process;
	if (given > 1)
		return error_set(error, ERROR_INPUT, "give %s",
				 options->call || options->process
					 ? "only one of -- COMMAND, --shell, --call and --process"
					 : "either --shell SCRIPT or -- COMMAND, not both");
	if (given == 0 && !options->url && !options->task_file)
		return error_set(error, ERROR_INPUT, "nothing to run: give %s, as in: %s",
				 verb->takes_command          ? "-- COMMAND or --shell SCRIPT"
				 : options->verb == VERB_HTTP ? "a URL"
							      : "a task file",
				 verb->example);
	if (options->json && !options->dry_run && !options->detach && options->verb != VERB_SUBMIT)
		return error_set(error, ERROR_INPUT,
				 "--json goes only with --dry-run or --detach, as standard output is the "
				 "tasks' own; for the outcome, use partrun response --json");
	return true;
}

static bool check_dealing(const Options *options, GError **error)
{
	if (options->allocate == ALLOCATE_BALANCED && !options->weight)
		return refuse(options, "allocate", " balanced needs --weight ATTRIBUTE", error);
	if (options->verb == VERB_RUN && options->allocate == ALLOCATE_SELF && options->dimensions->len > 1)
		return refuse(options, "allocate", " self has no list, so it cannot cross dimensions", error);
	if (options->order == ORDER_LONGEST_FIRST && !options->weight && !options->name &&
	    options->verb != VERB_FLOW)
		return refuse(options, "order",
			      " longest-first needs --weight ATTRIBUTE, or --name NAME for past durations",
			      error);
	if (options_by_element(options) && options->weight && options->order == ORDER_INPUT &&
	    was_typed(options, "weight"))
		return refuse(options, "weight", " has no effect here without --order longest-first", error);
	return true;
}

static bool check_tm1(const Options *options, GError **error)
{
	bool lists = false;
	for (guint i = 0; i < options->dimensions->len; i++)
		lists |= spec_is_from_tm1(&g_array_index(options->dimensions, DimensionSpec, i));
	if ((lists || options->process) && !options->instance)
		return error_set(error, ERROR_INPUT, "%s needs --instance NAME, the TM1 server",
				 lists ? "a dimension from TM1" : "--process");
	if (options->instance && !lists && !options->process)
		return refuse(options, "instance", " needs --process, --from-tm1, --subset or --mdx", error);
	return true;
}

/* An option that was typed for a run that could only ignore it. */
static bool check_effects(const Options *options, GError **error)
{
	bool may_send = options->process || options->url || options->task_file;
	const struct {
		const char *name;
		bool has_effect;
		const char *complaint;
	} needs[] = {
		{ "ok-status", may_send, " is for http and TM1; a command has --ok-exit" },
		{ "safe-retry", may_send, " is for http and TM1; a command is always run again" },
		{ "tm1-config", options->instance || options->task_file, " needs --instance NAME" },
		{ "slurm-option", options->launcher == LAUNCHER_SLURM, " needs --launcher slurm" },
		{ "node-timeout", options->launcher == LAUNCHER_SLURM, " needs --launcher slurm" },
		{ "retry-on", options->retries || options->restart, " needs --retries N" },
		{ "weight",
		  options->verb != VERB_RUN || options->allocate == ALLOCATE_BALANCED || options->dry_run,
		  " has no effect under run without --allocate balanced" },
		{ "dimension", options->verb != VERB_PIPE || options->by,
		  " does not keep a key's rows together under pipe: give --by COLUMN" },
		{ "key", options->cert != NULL, " needs --cert FILE" },
		{ "children", options->verb != VERB_SUBMIT || options->queue,
		  " says how many jobs of a queue run at once, and needs --queue NAME" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(needs); i++)
		if (!needs[i].has_effect && was_typed(options, needs[i].name))
			return refuse(options, needs[i].name, needs[i].complaint, error);
	return true;
}

static bool has_any(const CodeSet *codes, int least, int most)
{
	while (least <= most && !code_set_has(codes, least))
		least++;
	return least <= most;
}

/* Codes of another kind of work would never match. A function may return any, and a flow hold any work. */
static bool check_codes(const Options *options, GError **error)
{
	if (options->call || options->task_file)
		return true;
	int least = options->url ? FIRST_HTTP_STATUS : 0;
	int most = options->url       ? LAST_HTTP_STATUS
		   : options->process ? (int)g_strv_length((char **)tm1_statuses) - 1
				      : LAST_EXIT_STATUS;
	const char *complaint = options->url ? " names no HTTP status, such as 404 or 5xx"
				: options->process
					? " names no status of a TM1 process, such as HasMinorErrors"
					: " names no exit status: a command's go up to 255";
	if (was_typed(options, "ok-status") && options->ok_status.given &&
	    !has_any(&options->ok_status, least, most))
		return refuse(options, "ok-status", complaint, error);
	/* A process may also time out, with a code of its own. */
	return options->process || !was_typed(options, "retry-on") || !options->retry_on.given ||
	       has_any(&options->retry_on, least, most) || refuse(options, "retry-on", complaint, error);
}

bool rules_check_name(const Options *options, GError **error)
{
	if (options->name)
		return true;
	if (options->once)
		return refuse(options, "once", " needs --name NAME, under which completed work is remembered",
			      error);
	if (was_typed(options, "if-running"))
		return refuse(options, "if-running",
			      " needs --name NAME: only runs of one name exclude each other", error);
	return true;
}

bool rules_check_needs(const Options *options, GError **error)
{
	if (options->verb == VERB_PRUNE && options->operands->len > 0 &&
	    (options->name || was_typed(options, "keep")))
		return error_set(error, ERROR_INPUT,
				 "prune takes either one RUN, or --keep and --name to choose runs");
	if (options->verb == VERB_WAIT && options->queue && options->operands->len > 0)
		return error_set(error, ERROR_INPUT, "wait takes either RUNs or --queue NAME");
	if (!verb_info(options->verb)->starts_tasks)
		return true;
	/* A task file may still name the run. */
	return check_work(options, error) && check_dealing(options, error) && check_tm1(options, error) &&
	       check_effects(options, error) && check_codes(options, error) &&
	       (options->task_file || rules_check_name(options, error));
}
