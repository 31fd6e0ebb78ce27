#include "runner/executors.h"

#include "call/message.h"
#include "http/requests.h"
#include "runner/attempt.h"
#include "runner/library.h"
#include "runner/stop.h"
#include "tm1/executions.h"

static char *write_share(Runner *runner, const Task *task, GError **error)
{
	char separator = plan_separator(runner->options);
	g_autofree char *lines = g_malloc(task->size);
	for (size_t i = 0; i < task->size; i++)
		lines[i] = (char)(task->records[i] ? task->records[i] : separator);
	g_autofree char *name = g_strdup_printf("share-%d", task->thread);
	return scratch_write(runner->scratch, name, lines, task->size, error);
}

static bool describe_command(void *context, const Task *task, Launch *launch, GError **error)
{
	Runner *runner = context;
	const Options *options = runner->options;
	Binding binding = attempt_binding(task);
	if (options->persistent)
		binding.count = 0;
	if (options->verb == VERB_RUN && task->count > 0) {
		launch->input = write_share(runner, task, error);
		if (!launch->input) {
			stop_on_error(runner, *error);
			return false;
		}
		binding.share_file = launch->copy_of_input ? launch->copy_of_input : launch->input;
	}
	launch->hides_program = options->command && strstr(options->command[0], "{env:");
	return work_command(runner->plan->work, &binding, false, &launch->command, error);
}

static bool hand_element(void *context, const Task *task, GString *message, GError **error G_GNUC_UNUSED)
{
	const Runner *runner = context;
	g_string_append_c(g_string_append(message, task->records), plan_separator(runner->options));
	return true;
}

static bool describe_host(void *context, const Task *task G_GNUC_UNUSED, Launch *launch, GError **error)
{
	const Runner *runner = context;
	g_string_truncate(launch->command.variables, 0);
	return library_host_command(runner->options->call, g_string_truncate(launch->command.arguments, 0),
				    error);
}

static bool hand_call(void *context, const Task *task, GString *message, GError **error)
{
	Plan *plan = ((Runner *)context)->plan;
	Binding binding = attempt_binding(task);
	Command *call = &plan->command;
	if (!work_command(plan->work, &binding, false, call, error))
		return false;
	CallHeader header = { call->variables->len, call->arguments->len };
	g_string_append_len(message, (const char *)&header, sizeof header);
	g_string_append_len(message, call->variables->str, (gssize)call->variables->len);
	g_string_append_len(message, call->arguments->str, (gssize)call->arguments->len);
	return true;
}

ProcessSetup executors_process_setup(Runner *runner)
{
	const Options *options = runner->options;
	return (ProcessSetup){
		.threads = (int)options->threads,
		.ok_exit = options->ok_exit,
		.persistent = options_have_workers(options),
		.answers_with_codes = options->call != NULL,
		.slurm = { options->launcher == LAUNCHER_SLURM ? options : NULL, runner->run->folder,
			   runner->descriptor_limit },
		.describe = options->call ? describe_host : describe_command,
		.hand = options->call ? hand_call : hand_element,
		.events = &attempt_events,
		.context = runner,
	};
}

static const Request *describe_request(void *context, const Task *task, GError **error)
{
	const Plan *plan = ((Runner *)context)->plan;
	Binding binding = attempt_binding(task);
	binding.records = vault_record(plan->vault, task->number, binding.records);
	return work_request(plan->work, &binding, false, error);
}

static bool describe_execution(void *context, const Task *task, Tm1Call *call, GError **error)
{
	Binding binding = attempt_binding(task);
	return plan_tm1_call(((Runner *)context)->plan, &binding, false, call, error);
}

Executor *executors_for_work(Runner *runner, GError **error)
{
	const Options *options = runner->options;
	if (options->url)
		return requests_executor_new(
			runner->loop, &(RequestsSetup){ options, describe_request, &attempt_events, runner },
			error);
	if (options->process)
		return executions_executor_new(runner->loop,
					       &(ExecutionsSetup){ runner->plan->tm1, options,
								   describe_execution, &attempt_events,
								   runner },
					       error);
	ProcessSetup setup = executors_process_setup(runner);
	return process_executor_new(runner->loop, runner->brood, &setup);
}
