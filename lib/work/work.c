#include "work/work.h"

#include "work/arguments.h"
#include "work/parameters.h"
#include "work/room.h"
#include "work/script.h"
#include "work/variables.h"

#include <string.h>

/* Main's steps read JSON, where jq's {threads} or a literal {} is at home. These can only be a mistake. */
enum {
	REFUSED_IN_STEPS = PLACEHOLDER_TODAY | PLACEHOLDER_YESTERDAY | PLACEHOLDER_ENV,
};

struct Work {
	Glossary *glossary;
	Parameters *parameters;
	Arguments *arguments;
	RequestForm *request;
	Template *output_file;
	GString *fixed_variables;
	bool parameters_vary; /* so they are not among the fixed variables */
	size_t room;
};

static bool check_steps(const Glossary *glossary, GError **error)
{
	const Options *options = glossary->scope->options;
	const char *const steps[][2] = {
		{ "--prolog", options->prolog },
		{ "--on-success", options->on_success },
		{ "--on-failure", options->on_failure },
		{ "--epilog", options->epilog },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
		if (steps[i][1] && !script_check(glossary, steps[i][0], steps[i][1], REFUSED_IN_STEPS, error))
			return false;
	for (guint i = 0; i < options->dimensions->len; i++) {
		const char *script = g_array_index(options->dimensions, DimensionSpec, i).command;
		if (script && !script_check(glossary, "--from-command", script, REFUSED_IN_STEPS, error))
			return false;
	}
	return true;
}

/* The part of a Work that needs no fields. */
static Work *work_new_without_command(const Scope *scope, GError **error)
{
	g_autoptr(Work) work = g_new0(Work, 1);
	work->room = scope->options->call ? SIZE_MAX : room_measure();
	work->fixed_variables = g_string_new(NULL);
	work->glossary = glossary_new(scope, error);
	if (!work->glossary)
		return NULL;
	work->parameters = parameters_new(work->glossary, error);
	if (!work->parameters || !check_steps(work->glossary, error))
		return NULL;
	variables_append_run(work->fixed_variables, work->glossary);
	return g_steal_pointer(&work);
}

static bool parse_output_file(Work *work, const char *text, GError **error)
{
	if (g_str_has_prefix(text, "~/"))
		return error_set(error, ERROR_INPUT,
				 "--output-file: this would make a folder called ~: spell out the home "
				 "folder, as \"$HOME/\" does in a shell (if ~ is meant, write ./~/)");
	work->output_file = template_new(work->glossary, text, CONTEXT_FILE_NAME, error);
	const Options *options = work->glossary->scope->options;
	if (work->output_file && options->once && options->verb != VERB_RUN &&
	    (template_uses(work->output_file) & (PLACEHOLDER_THREAD | PLACEHOLDER_SHARE_INDEX))) {
		g_clear_pointer(&work->output_file, template_free);
		error_set(error, ERROR_INPUT,
			  "a task's thread differs from run to run, so --once could not find its file");
	}
	if (!work->output_file)
		g_prefix_error(error, "--output-file: ");
	return work->output_file != NULL;
}

static bool check_join_is_used(const Work *work, GError **error)
{
	unsigned uses = arguments_uses(work->arguments) | parameters_uses(work->parameters) |
			(work->output_file ? template_uses(work->output_file) : 0);
	return (uses & PLACEHOLDER_ELEMENTS) ||
	       error_set(error, ERROR_INPUT,
			 "--join has nothing to join: put {elements} in an argument or a -p value");
}

Work *work_new(const Scope *scope, GError **error)
{
	const Options *options = scope->options;
	g_autoptr(Work) work = work_new_without_command(scope, error);
	if (!work)
		return NULL;
	work->arguments = arguments_new(work->glossary, error);
	if (!work->arguments ||
	    (options->url && !(work->request = request_form_new(work->glossary, error))) ||
	    (options->output_file && !parse_output_file(work, options->output_file, error)) ||
	    (options->join && !check_join_is_used(work, error)))
		return NULL;
	work->parameters_vary = (parameters_uses(work->parameters) & (USES_BINDING | PLACEHOLDER_ENV)) != 0;
	Values values = { .glossary = work->glossary };
	bool has_variables = options->command || options->shell || options->call;
	if (has_variables && !work->parameters_vary &&
	    !parameters_append(work->parameters, &values, 0, work->fixed_variables, error))
		return NULL;
	return g_steal_pointer(&work);
}

static void begin_command(const Work *work, const Binding *binding, Command *command)
{
	g_string_truncate(command->arguments, 0);
	g_string_truncate(command->variables, 0);
	g_string_append_len(command->variables, work->fixed_variables->str,
			    (gssize)work->fixed_variables->len);
	variables_append_attempt(command->variables, work->glossary->scope, binding);
}

bool work_command(Work *work, const Binding *binding, bool for_display, Command *command, GError **error)
{
	Values values = { work->glossary, binding, for_display };
	begin_command(work, binding, command);
	variables_append_share(command->variables, work->glossary, binding);
	if (work->parameters_vary &&
	    !parameters_append(work->parameters, &values, 0, command->variables, error))
		return false;
	return arguments_append(work->arguments, &values, command->arguments, error) &&
	       (work->room == SIZE_MAX || room_check(work->room, command, error));
}

const Request *work_request(Work *work, const Binding *binding, bool for_display, GError **error)
{
	return request_form_fill(work->request, &(Values){ work->glossary, binding, for_display }, error);
}

GPtrArray *work_parameters(Work *work, const Binding *binding, bool for_display, GError **error)
{
	g_autoptr(GPtrArray) pairs = g_ptr_array_new_with_free_func(g_free);
	Values values = { work->glossary, binding, for_display };
	return parameters_list(work->parameters, &values, pairs, error) ? g_steal_pointer(&pairs) : NULL;
}

bool work_passes_share(const Work *work)
{
	bool is_run = work->glossary->scope->options->verb == VERB_RUN;
	return (parameters_uses(work->parameters) & (is_run ? USES_BINDING : USES_RECORDS)) != 0;
}

static char *expand(const Work *work, const Template *template, const Binding *binding, GError **error)
{
	GString *text = g_string_new(NULL);
	bool is_whole = template_expand(template, &(Values){ work->glossary, binding, false }, text, error);
	return g_string_free(text, !is_whole);
}

char *work_output_path(Work *work, const Binding *binding, GError **error)
{
	char *path = expand(work, work->output_file, binding, error);
	if (!path)
		g_prefix_error(error, "--output-file: ");
	return path;
}

void work_free(Work *work)
{
	if (!work)
		return;
	template_free(work->output_file);
	request_form_free(work->request);
	arguments_free(work->arguments);
	parameters_free(work->parameters);
	glossary_free(work->glossary);
	g_string_free(work->fixed_variables, TRUE);
	g_free(work);
}

bool work_step_command(const Scope *scope, const char *script, int attempt, Command *command, GError **error)
{
	g_autoptr(Work) work = work_new_without_command(scope, error);
	if (!work)
		return false;
	Binding binding = { .attempt = attempt };
	Values values = { work->glossary, &binding, false };
	begin_command(work, &binding, command);
	arguments_append_shell(command->arguments, script);
	return parameters_append(work->parameters, &values, USES_SHARE, command->variables, error) &&
	       room_check(room_measure(), command, error);
}

char *work_once_key(const Scope *scope, GError **error)
{
	g_autoptr(Work) work = work_new_without_command(scope, error);
	if (!work)
		return NULL;
	g_autoptr(Template) key = template_new(work->glossary, scope->options->once, CONTEXT_KEY, error);
	if (!key) {
		g_prefix_error(error, "--once: ");
		return NULL;
	}
	return expand(work, key, NULL, error);
}

char **work_environment(void)
{
	char **environment = g_get_environ();
	char **kept = environment;
	for (char **variable = environment; *variable; variable++) {
		if (variables_include(*variable))
			g_free(*variable);
		else
			*kept++ = *variable;
	}
	*kept = NULL;
	return environment;
}
