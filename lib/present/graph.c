#include "present/graph.h"

#include "base/duration.h"
#include "base/show.h"
#include "flow/binder.h"
#include "flow/roster.h"
#include "flow/schedule.h"
#include "present/sheet.h"

#include <inttypes.h>
#include <stdio.h>

enum {
	/* JSON spells a barrier out, for each task after it. */
	MOST_PREDECESSORS_LISTED = 10000000,
};

typedef struct {
	Plan *plan;
	const Roster *roster;
	const Binder *binder;
	Sheet sheet;
	int64_t wave;
} Rehearsal;

/* One task, as it would start. */
typedef struct {
	guint node;
	const Entry *entry;
	const Definition *definition;
	const Tm1Call *call; /* all zero unless it is for TM1 */
	const GString *words;
	const char *path;
} Shown;

static json_t *predecessors_as_json(const Dag *dag, guint task)
{
	g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
	json_t *ids = json_array();
	Nodes gates = dag_before(dag, task);
	for (const guint *gate = gates.at; gate < gates.at + gates.count; gate++) {
		Nodes tasks = dag_before(dag, *gate);
		for (guint i = 0; i < (dag_gate_has_id(dag, *gate) ? 1 : tasks.count); i++)
			if (g_hash_table_add(listed, (char *)dag_id(dag, tasks.at[i])))
				json_array_append_new(ids, json_from_text(dag_id(dag, tasks.at[i])));
	}
	return ids;
}

static json_t *pairs_as_json(const GPtrArray *pairs)
{
	json_t *object = json_object();
	for (guint i = 0; i < pairs->len; i += 2)
		json_object_set_new(object, pairs->pdata[i], json_from_text(pairs->pdata[i + 1]));
	return object;
}

static void put_json(Rehearsal *rehearsal, const Shown *shown)
{
	const Definition *task = shown->definition;
	const Entry *entry = shown->entry;
	sheet_put_json(
		&rehearsal->sheet,
		json_pack("{sI so so so so so so so so so so so}", "task", (json_int_t)entry->number, "id",
			  json_from_text(task->id), "name", json_from_text(task->name), "predecessors",
			  predecessors_as_json(rehearsal->roster->dag, shown->node), "stage",
			  json_from_text(task->stage), "instance", json_from_text(task->instance), "process",
			  json_from_text(shown->call->process), "chore", json_from_text(shown->call->chore),
			  "parameters",
			  shown->call->parameters ? pairs_as_json(shown->call->parameters) : json_null(),
			  "command",
			  definition_is_local(task)
				  ? sheet_json_strings(shown->words->str, shown->words->len, 1)
				  : json_null(),
			  "output_file", json_from_text(shown->path), "done_in_run",
			  sheet_json_number(entry_is_done(entry) ? entry->earlier.run : -1)));
}

static void append_text(GString *line, const char *before, const char *text)
{
	show_text(g_string_append(line, before), text, strlen(text));
}

static void put_comment(Rehearsal *rehearsal, const Shown *shown)
{
	GString *line = rehearsal->sheet.line;
	const Definition *task = shown->definition;
	append_text(line, "# ", task->name);
	if (task->stage)
		append_text(line, "; stage ", task->stage);
	for (guint i = 0; i < task->predecessors->len; i++)
		append_text(line, i ? ", " : "; after ", task->predecessors->pdata[i]);
	if (task->timeout_ms) {
		g_autofree char *timeout = duration_format(task->timeout_ms);
		append_text(line, "; timeout ", timeout);
	}
	if (task->kind == KIND_NOTHING)
		g_string_append(line, "; its set is empty");
	if (shown->entry->earlier.run)
		g_string_append_printf(line, "; %s in run %" PRId64,
				       entry_is_done(shown->entry) ? "done" : "perhaps done",
				       shown->entry->earlier.run);
	sheet_put_line(&rehearsal->sheet);
}

static void append_pair(GString *line, const char *key, const char *value)
{
	show_word(g_string_append(line, line->len ? " " : ""), key);
	show_word(g_string_append_c(line, '='), value);
}

static void append_call(GString *line, const Tm1Call *call)
{
	append_pair(line, "instance", call->instance);
	append_pair(line, call->chore ? "chore" : "process", call->chore ? call->chore : call->process);
	for (guint i = 0; i < call->parameters->len; i += 2)
		append_pair(line, call->parameters->pdata[i], call->parameters->pdata[i + 1]);
}

static void put_text(Rehearsal *rehearsal, const Shown *shown)
{
	Sheet *sheet = &rehearsal->sheet;
	if (shown->definition->wave > rehearsal->wave) {
		rehearsal->wave = shown->definition->wave;
		g_string_append(sheet->line, "# wait");
		sheet_put_line(sheet);
	}
	put_comment(rehearsal, shown);
	if (shown->definition->kind == KIND_NOTHING ||
	    (shown->entry->earlier.run && (entry_is_done(shown->entry) || !shown->call->safe_retry)))
		return;
	if (shown->call->instance)
		append_call(sheet->line, shown->call);
	sheet_append_words(sheet->line, shown->words->str, shown->words->len, 1);
	if (shown->path)
		show_word(g_string_append(sheet->line, " > "), shown->path);
	sheet_put_line(sheet);
}

static bool put_task(Rehearsal *rehearsal, guint node, GError **error)
{
	Plan *plan = rehearsal->plan;
	const Entry *entry = roster_entry(rehearsal->roster, node);
	Binding binding = plan_binding(plan, entry);
	g_auto(Definition) task = definition_decode(entry->records);
	g_auto(Tm1Call) call = { 0 };
	g_autofree char *path = NULL;
	g_string_truncate(plan->command.arguments, 0);
	if ((plan->scope.options->output_file && !(path = work_output_path(plan->work, &binding, error))) ||
	    (definition_is_tm1(&task) &&
	     !binder_call(rehearsal->binder, &task, &binding, true, &call, error)) ||
	    (definition_is_local(&task) &&
	     !binder_command(rehearsal->binder, &task, &binding, true, &plan->command, error)))
		return false;
	Shown shown = { node, entry, &task, &call, plan->command.arguments, path };
	(rehearsal->sheet.json ? put_json : put_text)(rehearsal, &shown);
	return true;
}

static bool check_can_be_listed(const Dag *dag, GError **error)
{
	uint64_t listed = 0;
	for (guint gate = dag_task_count(dag); gate < dag_node_count(dag); gate++)
		if (!dag_gate_has_id(dag, gate))
			listed += (uint64_t)dag_before(dag, gate).count * dag_after(dag, gate).count;
	return listed <= MOST_PREDECESSORS_LISTED ||
	       error_set(error, ERROR_INPUT,
			 "--json would spell the barriers and stages out as %" PRIu64
			 " predecessors, and lists at most %d: leave it out",
			 listed, MOST_PREDECESSORS_LISTED);
}

/* JSON keeps the file's order, and text one in which a single thread could run the tasks. */
static bool put_tasks(Rehearsal *rehearsal, GError **error)
{
	const GArray *weights = rehearsal->plan->weights;
	g_autoptr(Schedule) schedule = schedule_new(
		rehearsal->roster->dag, weights->len ? (const double *)weights->data : NULL, NULL);
	Turn turn;
	for (guint node = 0; schedule_next(schedule, true, &turn); node++) {
		if (!put_task(rehearsal, rehearsal->sheet.json ? node : turn.task, error))
			return false;
		schedule_end(schedule, turn.task, true);
	}
	return true;
}

bool present_graph(Plan *plan, bool json, GError **error)
{
	g_autoptr(Roster) roster = roster_of_manifest(plan->manifest, error);
	if (!roster || (json && !check_can_be_listed(roster->dag, error)))
		return false;
	if (json)
		printf("{\"threads\": %" PRId64 ", \"tasks\": ", plan->scope.options->threads);
	g_autoptr(Binder) binder = binder_new(&plan->scope);
	Rehearsal rehearsal = {
		.plan = plan, .roster = roster, .binder = binder, .sheet = sheet_open(json, NULL)
	};
	bool shown = put_tasks(&rehearsal, error);
	sheet_close(&rehearsal.sheet);
	if (json)
		puts("}");
	return shown;
}
