#include "present/plan.h"

#include "base/show.h"
#include "base/strlist.h"
#include "present/graph.h"
#include "present/sheet.h"
#include "settings/secrets.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
	Plan *plan;
	Sheet sheet;
	size_t width;
	Command command;
	char *path;
	const double *weight; /* NULL if nothing was weighed */
} Rehearsal;

static void put_json(Rehearsal *rehearsal, const Entry *entry)
{
	const GString *arguments = rehearsal->command.arguments;
	sheet_put_json(&rehearsal->sheet,
		       json_pack("{sI so sI so so so so so}", "task", (json_int_t)entry->number, "thread",
				 sheet_json_number(entry->thread), "size", (json_int_t)entry->count, "weight",
				 rehearsal->weight ? json_real(*rehearsal->weight) : json_null(), "elements",
				 sheet_json_strings(entry->records, entry->size, rehearsal->width), "command",
				 sheet_json_strings(arguments->str, arguments->len, 1), "output_file",
				 json_from_text(rehearsal->path), "done_in_run",
				 sheet_json_number(entry_is_done(entry) ? entry->earlier.run : -1)));
}

static void put_comment(Rehearsal *rehearsal, const Entry *entry)
{
	GString *line = rehearsal->sheet.line;
	if (entry->thread == ANY_THREAD)
		g_string_printf(line, "# task %" PRId64, entry->number);
	else
		g_string_printf(line, "# thread %d", entry->thread);
	if (entry->count > 0)
		g_string_append_printf(line, ": %zu element%s", entry->count, show_plural(entry->count));
	if (entry->count > 0 && rehearsal->weight)
		g_string_append_printf(line, ", weight %.15g", *rehearsal->weight);
	if (entry->earlier.run)
		g_string_append_printf(line, ", %s in run %" PRId64,
				       entry_is_done(entry) ? "done" : "perhaps done", entry->earlier.run);
	sheet_append_words(g_string_append(line, entry->count > 0 ? ": " : ""), entry->records, entry->size,
			   rehearsal->width);
	if (rehearsal->path && rehearsal->plan->scope.options->persistent)
		show_word(g_string_append(line, " > "), rehearsal->path);
	sheet_put_line(&rehearsal->sheet);
}

static void put_text(Rehearsal *rehearsal, const Entry *entry)
{
	Sheet *sheet = &rehearsal->sheet;
	bool persistent = rehearsal->plan->scope.options->persistent;
	bool starts = (!entry->earlier.run ||
		       (entry->earlier.in_doubt && rehearsal->plan->scope.options->safe_retry)) &&
		      !(persistent && sheet->rows > 0);
	if (entry->thread != ANY_THREAD || entry->earlier.run || rehearsal->weight || persistent)
		put_comment(rehearsal, entry);
	if (!starts)
		return;
	sheet_append_words(sheet->line, rehearsal->command.arguments->str, rehearsal->command.arguments->len,
			   1);
	if (rehearsal->path && !persistent)
		show_word(g_string_append(sheet->line, " > "), rehearsal->path);
	sheet_put_line(sheet);
}

static void add_body(GString *words, GBytes *body, const Options *options)
{
	gsize size;
	const char *bytes = g_bytes_get_data(body, &size);
	if (body == options->body_file) {
		strlist_add(words, "--data-binary");
		strlist_add(words, options->body);
		return;
	}
	/* No argument can hold a NUL, of which UTF-16 has many. */
	g_autofree char *text =
		memchr(bytes, '\0', size) ? g_strdup_printf("[%zu bytes]", size) : g_strndup(bytes, size);
	strlist_add(words, "--data-raw");
	strlist_add(words, text);
}

/* As curl would be told it. */
static void add_request(GString *words, const Request *request, const Options *options)
{
	strlist_add(words, "curl");
	strlist_add(words, "-X");
	strlist_add(words, request->method);
	const GString *headers = request->headers;
	strlist_foreach (headers, header) {
		g_autofree char *masked = secret_mask_header(header);
		strlist_add(words, "-H");
		strlist_add(words, masked);
	}
	if (request->body)
		add_body(words, request->body, options);
	g_autofree char *url = secret_mask_url(request->url->str, false);
	strlist_add(words, url);
}

/* Puts in the command's arguments the words that stand for the task's WORK. */
static bool describe(Plan *plan, const Binding *binding, Command command, GError **error)
{
	const Options *options = plan->scope.options;
	GString *words = g_string_truncate(command.arguments, 0);
	if (options->url) {
		const Request *request = work_request(plan->work, binding, true, error);
		if (request)
			add_request(words, request, options);
		return request != NULL;
	}
	if (options->process) {
		g_autoptr(GPtrArray) pairs = work_parameters(plan->work, binding, true, error);
		g_string_printf(words, "instance=%s%cprocess=%s%c", options->instance, 0, options->process,
				0);
		for (guint i = 0; pairs && i < pairs->len; i += 2)
			strlist_add(g_string_append_c(g_string_append(words, pairs->pdata[i]), '='),
				    pairs->pdata[i + 1]);
		return pairs != NULL;
	}
	if (!work_command(plan->work, binding, true, &command, error))
		return false;
	if (options->call)
		g_string_prepend_len(words, options->call, (gssize)strlen(options->call) + 1);
	return true;
}

static bool put_task(const Entry *entry, void *context, GError **error)
{
	Rehearsal *rehearsal = context;
	Plan *plan = rehearsal->plan;
	Binding binding = plan_binding(plan, entry);
	g_autofree char *path =
		plan->scope.options->output_file ? work_output_path(plan->work, &binding, error) : NULL;
	if (plan->scope.options->persistent)
		binding.count = 0;
	if (*error || !describe(plan, &binding, rehearsal->command, error))
		return false;
	rehearsal->path = path;
	rehearsal->weight = plan->weights->len && entry->count > 0 &&
					    (rehearsal->sheet.json || plan->scope.options->weight)
				    ? &g_array_index(plan->weights, double, entry->number - 1)
				    : NULL;
	(rehearsal->sheet.json ? put_json : put_text)(rehearsal, entry);
	return true;
}

bool present_plan(Plan *plan, bool json, GError **error)
{
	if (plan->flow)
		return present_graph(plan, json, error);
	if (json)
		printf("{\"threads\": %" PRId64 ", \"tasks\": ", plan->scope.options->threads);
	Rehearsal rehearsal = {
		.plan = plan,
		.sheet = sheet_open(json, NULL),
		.width = g_strv_length((char **)plan->scope.fields) + 1,
		.command = plan->command,
	};
	bool shown = manifest_visit(plan->manifest, put_task, &rehearsal, error);
	sheet_close(&rehearsal.sheet);
	if (json)
		puts("}");
	return shown;
}
