#include "runner/mixed.h"

#include "runner/attempt.h"
#include "runner/executors.h"
#include "tm1/executions.h"

typedef enum {
	PART_LOCAL,
	PART_TM1,
	PARTS,
} Part;

typedef struct {
	Executor executor;
	Runner *runner;
	const Binder *binder;
	const ExecutorEvents *events;
	Executor *parts[PARTS];
	Executor **by_thread; /* the part that had its latest attempt */
	bool paused;
} Mixed;

static const Binder *binder_of(const Runner *runner)
{
	return ((const Mixed *)runner->phase->executor)->binder;
}

static bool describe_command(void *runner, const Task *task, Launch *launch, GError **error)
{
	g_auto(Definition) definition = definition_decode(task->records);
	Binding binding = attempt_binding(task);
	launch->hides_program = definition.words->len > 0 && strstr(definition.words->pdata[0], "{env:");
	return binder_command(binder_of(runner), &definition, &binding, false, &launch->command, error);
}

static bool describe_call(void *runner, const Task *task, Tm1Call *call, GError **error)
{
	g_auto(Definition) definition = definition_decode(task->records);
	Binding binding = attempt_binding(task);
	return binder_call(binder_of(runner), &definition, &binding, false, call, error);
}

static Executor *make_part(const Mixed *mixed, Part part, GError **error)
{
	Runner *runner = mixed->runner;
	if (part == PART_TM1)
		return executions_executor_new(runner->loop,
					       &(ExecutionsSetup){ runner->plan->tm1, runner->options,
								   describe_call, mixed->events, runner },
					       error);
	ProcessSetup setup = executors_process_setup(runner);
	setup.describe = describe_command;
	setup.events = mixed->events;
	return process_executor_new(runner->loop, runner->brood, &setup);
}

static void do_nothing(const Mixed *mixed, Task *task)
{
	mixed->events->started(mixed->runner, task);
	mixed->events->report(mixed->runner, task,
			      &(Report){ .kind = REPORT_WARNING,
					 .text = "its MDX set has no members, so there was nothing to run" });
	mixed->events->ended(mixed->runner, task, &(Ending){ ENDED_OK, NO_EXIT_CODE, NULL });
}

/* NULL if it cannot be made, which has ended the attempt and stopped the run. */
static Executor *part_for(Mixed *mixed, Part part, Task *task)
{
	if (mixed->parts[part])
		return mixed->parts[part];
	g_autoptr(GError) error = NULL;
	Executor *made = mixed->parts[part] = make_part(mixed, part, &error);
	if (made)
		made->pause(made, mixed->paused);
	if (error) {
		mixed->events->ended(mixed->runner, task,
				     &(Ending){ ENDED_REFUSED, NO_EXIT_CODE, error->message });
		mixed->events->failed(mixed->runner, error);
	}
	return made;
}

static void start_on(Mixed *mixed, Part part, Task *task)
{
	Executor *executor = mixed->by_thread[task->thread] = part_for(mixed, part, task);
	if (executor)
		executor->start(executor, task);
}

static void start(Executor *executor, Task *task)
{
	g_auto(Definition) definition = definition_decode(task->records);
	if (definition.kind == KIND_NOTHING)
		do_nothing((Mixed *)executor, task);
	else
		start_on((Mixed *)executor, definition_is_tm1(&definition) ? PART_TM1 : PART_LOCAL, task);
}

static void stop(Executor *executor, Task *task)
{
	Executor *part = ((Mixed *)executor)->by_thread[task->thread];
	if (part)
		part->stop(part, task);
}

static void hurry(Executor *executor)
{
	Mixed *mixed = (Mixed *)executor;
	for (Executor **part = mixed->parts; part < mixed->parts + PARTS; part++)
		if (*part && (*part)->hurry)
			(*part)->hurry(*part);
}

static void set_paused(Executor *executor, bool paused)
{
	Mixed *mixed = (Mixed *)executor;
	mixed->paused = paused;
	for (Executor **part = mixed->parts; part < mixed->parts + PARTS; part++)
		if (*part)
			(*part)->pause(*part, paused);
}

static const char *hint(const Executor *executor, const Task *task)
{
	const Executor *part = task ? ((const Mixed *)executor)->by_thread[task->thread] : NULL;
	return part && part->hint ? part->hint(part, task) : NULL;
}

static void free_all(Executor *executor)
{
	Mixed *mixed = (Mixed *)executor;
	for (Executor **part = mixed->parts; part < mixed->parts + PARTS; part++)
		if (*part)
			(*part)->free(*part);
	g_free(mixed->by_thread);
	g_free(mixed);
}

Executor *mixed_executor_new(Runner *runner, const Binder *binder, const ExecutorEvents *events)
{
	Mixed *mixed = g_new(Mixed, 1);
	*mixed = (Mixed){
		.executor = { .start = start,
			      .stop = stop,
			      .hurry = hurry,
			      .pause = set_paused,
			      .hint = hint,
			      .free = free_all },
		.runner = runner,
		.binder = binder,
		.events = events,
		.by_thread = g_new0(Executor *, runner->options->threads),
	};
	return &mixed->executor;
}
