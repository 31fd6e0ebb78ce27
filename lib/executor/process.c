#include "executor/process.h"

#include "base/fd.h"
#include "executor/cause.h"
#include "executor/pipes.h"

#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct Processes Processes;

/* What is known of the attempt in hand. */
typedef struct {
	Task *task;
	bool answered; /* by `done` or `failed` */
	int code;      /* that a function returned */
	size_t handed; /* bytes that the worker was sent */
	char *fault;   /* why it has failed, whatever its process exits with */
} InHand;

/* What is known of the process, which under --persistent outlasts the attempt. */
typedef struct {
	char *program;
	int64_t started_at;
	bool has_answered;
	bool ready;
	bool told_to_stop;
	bool exited;
	FrameExit exit;
} Process;

typedef struct {
	Processes *all;
	Link *link;
	Pipes *pipes; /* while there is a persistent worker */
	ReportReader reports;
	InHand in_hand;
	Process process;
} Thread;

struct Processes {
	Executor executor;
	Loop *loop;
	Brood *brood;
	ProcessSetup setup;
	Launch launch;
	GString *message;
	bool paused;
	bool hurried;
	bool answered;
	Thread *threads;
};

static void forget_process(Thread *thread)
{
	g_free(thread->process.program);
	thread->process = (Process){ 0 };
	g_clear_pointer(&thread->pipes, pipes_free);
}

static void dismiss_keeper(Thread *thread)
{
	g_clear_pointer(&thread->link, link_close);
	forget_process(thread);
}

static void end_attempt(Thread *thread, EndKind kind, int exit_code, const char *cause)
{
	const ProcessSetup *setup = &thread->all->setup;
	g_autofree char *fault = thread->in_hand.fault;
	Task *task = thread->in_hand.task;
	thread->in_hand = (InHand){ 0 };
	if (thread->pipes)
		pipes_listen(thread->pipes, false, false);
	bool faulted = kind == ENDED_OK && fault;
	setup->events->ended(setup->context, task,
			     &(Ending){ faulted ? ENDED_FAILED : kind, exit_code, faulted ? fault : cause });
}

static void set_fault(Thread *thread, const char *fault)
{
	if (!thread->in_hand.fault)
		thread->in_hand.fault = g_strdup(fault);
}

static bool is_dismissal(const Task *task)
{
	return task->number == 0;
}

static void stop_process(Thread *thread)
{
	if (!thread->process.told_to_stop)
		link_send(thread->link, thread->all->hurried ? FRAME_KILL : FRAME_STOP);
	thread->process.told_to_stop = true;
}

static void take_code(Thread *thread, const char *text)
{
	int code = thread->in_hand.code = (int)g_ascii_strtoll(text, NULL, 10);
	if (code == 0 || code_set_has(&thread->all->setup.ok_exit, code))
		return;
	g_autofree char *fault = g_strdup_printf("the function returned %d", code);
	set_fault(thread, fault);
}

static void take_answer(Thread *thread, const Report *report)
{
	const ProcessSetup *setup = &thread->all->setup;
	const Task *task = thread->in_hand.task;
	if (thread->in_hand.answered || is_dismissal(task)) {
		set_fault(thread,
			  "the worker gave more answers than it was given elements (`failed` is an answer "
			  "by itself, and takes no `done`)");
		setup->events->distrust(
			setup->context, task->thread, thread->process.started_at,
			"its worker gave more answers than it was given elements, so this result may "
			"be another element's");
		if (!is_dismissal(task))
			stop_process(thread);
	}
	if (setup->answers_with_codes)
		take_code(thread, report->text);
	thread->in_hand.answered = !is_dismissal(task);
	thread->all->answered = thread->process.has_answered = true;
	thread->process.ready = !setup->answers_with_codes;
}

static void handle_report(const Report *report, void *context)
{
	Thread *thread = context;
	const ProcessSetup *setup = &thread->all->setup;
	if (report->kind == REPORT_READY)
		thread->process.ready = true;
	if (report->kind == REPORT_ERROR || report->kind == REPORT_FAILED)
		set_fault(thread, *report->text ? report->text : "reported a failure");
	if (thread->pipes && (report->kind == REPORT_DONE || report->kind == REPORT_FAILED))
		take_answer(thread, report);
	setup->events->report(setup->context, thread->in_hand.task, report);
}

static void handle_bytes(void *context, int fd, const char *bytes, size_t size)
{
	Thread *thread = context;
	const ProcessSetup *setup = &thread->all->setup;
	if (fd == TASK_REPORT_FD)
		report_reader_feed(&thread->reports, bytes, size, handle_report, thread);
	else
		setup->events->output(setup->context, thread->in_hand.task, (Stream)fd, bytes, size);
}

static void end_unstarted(Thread *thread, const char *program, int cause)
{
	g_autofree char *text = cause_of_failed_start(program, cause);
	bool no_room = cause == EAGAIN || cause == EMFILE || cause == ENFILE || cause == ENOMEM;
	if (no_room || thread->pipes)
		dismiss_keeper(thread);
	forget_process(thread);
	end_attempt(thread, no_room ? ENDED_NO_ROOM : ENDED_FAILED, code_of_failed_start(cause), text);
}

/* Why the exit fails the attempt in hand, or NULL. */
static char *judge_exit(const Thread *thread)
{
	const FrameExit *exit = &thread->process.exit;
	if (exit->interrupted)
		return g_strdup_printf("was stopped, because its keeper got signal %d", exit->interrupted);
	if (thread->in_hand.answered)
		return g_strdup(thread->in_hand.fault);
	if (thread->pipes && !is_dismissal(thread->in_hand.task)) {
		g_autofree char *how = cause_of_exit(exit->wait_status);
		return thread->all->setup.answers_with_codes
			       ? g_strdup_printf("the function did not return: its process %s", how)
			       : g_strdup_printf("the worker %s before it answered with `echo done >&3`",
						 how);
	}
	int code = code_of_exit(exit->wait_status);
	bool ok = code == 0 || code_set_has(&thread->all->setup.ok_exit, code);
	return ok ? NULL : cause_of_exit(exit->wait_status);
}

static void begin(Thread *thread);

/* As one does that makes way for a fresh one after so many elements. */
static bool has_retired(const Thread *thread)
{
	const Process *process = &thread->process;
	return process->has_answered && !process->told_to_stop && !process->exit.wait_status &&
	       !process->exit.interrupted && !process->exit.has_descendants && !thread->in_hand.fault &&
	       thread->in_hand.handed > 0 && pipes_unread(thread->pipes) == thread->in_hand.handed;
}

/* After the process's exit: ends the attempt, unless there is something to wait for. */
static void conclude(Thread *thread)
{
	const FrameExit *exit = &thread->process.exit;
	if (exit->start_errno) {
		end_unstarted(thread, thread->process.program, exit->start_errno);
		return;
	}
	if (has_retired(thread)) {
		dismiss_keeper(thread);
		begin(thread);
		return;
	}
	g_autofree char *cause = judge_exit(thread);
	bool failed = cause || thread->in_hand.fault || thread->process.told_to_stop;
	if (failed && (exit->has_descendants || exit->holds_output)) {
		stop_process(thread);
		return;
	}
	if (exit->holds_output || (!failed && thread->pipes && pipes_are_held(thread->pipes)))
		return;

	int code = code_of_exit(exit->wait_status);
	if (exit->has_descendants)
		link_send(thread->link, FRAME_PARK);
	if (exit->has_descendants || thread->pipes)
		dismiss_keeper(thread);
	forget_process(thread);
	end_attempt(thread, cause ? ENDED_FAILED : ENDED_OK, code, cause);
}

/* A worker's exit is held against the element in hand only if it has not answered for that one. */
static void look_at_worker(void *context)
{
	Thread *thread = context;
	if (thread->in_hand.answered && !thread->process.told_to_stop) {
		pipes_drain(thread->pipes, STDERR_FILENO);
		end_attempt(thread, ENDED_OK,
			    thread->in_hand.fault && !thread->in_hand.code ? NO_EXIT_CODE
									   : thread->in_hand.code,
			    NULL);
	} else if (thread->process.exited) {
		conclude(thread);
	}
}

/* Reads all that the process wrote. */
static void drain(Thread *thread)
{
	if (thread->pipes)
		pipes_drain(thread->pipes, TASK_REPORT_FD);
	report_reader_end(&thread->reports, handle_report, thread);
}

static void handle_exit(void *context, const FrameExit *exit)
{
	Thread *thread = context;
	thread->process.exited = true;
	thread->process.exit = *exit;
	if (!thread->in_hand.task)
		return;
	drain(thread);
	look_at_worker(thread);
}

static void handle_loss(void *context, int wait_status)
{
	Thread *thread = context;
	if (thread->in_hand.task)
		drain(thread);
	/* Nothing of the task is left, which is all that a stop asks for. */
	EndKind kind = thread->process.told_to_stop ? ENDED_FAILED : ENDED_UNKNOWN;
	dismiss_keeper(thread);
	if (!thread->in_hand.task)
		return;
	g_autofree char *how = cause_of_exit(wait_status);
	g_autofree char *cause = g_strdup_printf("nobody saw it end: its keeper %s", how);
	end_attempt(thread, kind, NO_EXIT_CODE, cause);
}

static bool hire_keeper(Thread *thread)
{
	static const LinkEvents link_events = { handle_bytes, handle_exit, handle_loss };
	static const PipesEvents pipes_events = { handle_bytes, look_at_worker };
	Processes *all = thread->all;
	int given[TASK_FDS] = { -1, -1, -1, -1 };
	if (all->setup.persistent)
		thread->pipes = pipes_new(all->loop, given, &pipes_events, thread);
	if (!all->setup.persistent || thread->pipes)
		thread->link =
			link_open(all->loop, all->brood, thread->pipes ? given : NULL, &link_events, thread);
	for (int fd = 0; fd < TASK_FDS; fd++)
		fd_close(&given[fd]);
	if (thread->link && all->paused)
		link_send(thread->link, FRAME_PAUSE);
	return thread->link != NULL;
}

/* On failure the attempt has ended. */
static bool start_process(Thread *thread)
{
	Processes *all = thread->all;
	Launch *launch = &all->launch;
	g_autoptr(GError) error = NULL;
	g_clear_pointer(&launch->input, g_free);
	if (!all->setup.describe(all->setup.context, thread->in_hand.task, launch, &error)) {
		end_attempt(thread, ENDED_FAILED, NO_EXIT_CODE, error->message);
		return false;
	}
	if (!thread->link && !hire_keeper(thread)) {
		end_unstarted(thread, brood_program(all->brood), errno);
		return false;
	}
	thread->process.program =
		g_strdup(launch->hides_program ? "the command" : launch->command.arguments->str);
	thread->process.started_at = loop_now(all->loop);
	link_start(thread->link, &launch->command, launch->input);
	return true;
}

static void give_to_worker(Thread *thread, const Task *task)
{
	Processes *all = thread->all;
	pipes_listen(thread->pipes, !all->paused, true);
	if (thread->process.ready)
		all->setup.events->report(all->setup.context, thread->in_hand.task,
					  &(Report){ .kind = REPORT_READY });
	g_autoptr(GError) error = NULL;
	if (is_dismissal(task)) {
		pipes_end_input(thread->pipes);
	} else if (all->setup.hand(all->setup.context, task, g_string_truncate(all->message, 0), &error)) {
		thread->in_hand.handed = all->message->len;
		pipes_write(thread->pipes, all->message->str, all->message->len);
	} else {
		end_attempt(thread, ENDED_FAILED, NO_EXIT_CODE, error->message);
		return;
	}
	if (thread->process.exited)
		handle_exit(thread, &thread->process.exit);
}

static void begin(Thread *thread)
{
	const ProcessSetup *setup = &thread->all->setup;
	if (!thread->pipes && !start_process(thread))
		return;
	setup->events->started(setup->context, thread->in_hand.task);
	if (thread->pipes)
		give_to_worker(thread, thread->in_hand.task);
}

static void start(Executor *executor, Task *task)
{
	Processes *all = (Processes *)executor;
	Thread *thread = &all->threads[task->thread];
	thread->in_hand.task = task;
	if (all->setup.persistent && is_dismissal(task) && !thread->pipes)
		end_attempt(thread, ENDED_UNKNOWN, NO_EXIT_CODE, "nobody saw it end: its keeper died");
	else
		begin(thread);
}

static void stop(Executor *executor, Task *task)
{
	Thread *thread = &((Processes *)executor)->threads[task->thread];
	if (thread->in_hand.task != task)
		return;
	stop_process(thread);
	if (!thread->pipes)
		return;
	pipes_listen(thread->pipes, true, true);
	look_at_worker(thread);
}

static void hurry(Executor *executor)
{
	Processes *all = (Processes *)executor;
	all->hurried = true;
	for (Thread *thread = all->threads; thread < all->threads + all->setup.threads; thread++)
		if (thread->process.told_to_stop)
			link_send(thread->link, FRAME_KILL);
	brood_hurry(all->brood);
}

static void set_paused(Executor *executor, bool paused)
{
	Processes *all = (Processes *)executor;
	if (all->paused == paused)
		return;
	all->paused = paused;
	for (Thread *thread = all->threads; thread < all->threads + all->setup.threads; thread++) {
		if (thread->pipes && thread->in_hand.task)
			pipes_listen(thread->pipes, !paused || thread->process.told_to_stop, true);
		else if (thread->link)
			link_send(thread->link, paused ? FRAME_PAUSE : FRAME_RESUME);
	}
}

static void release(Executor *executor, int number)
{
	Thread *thread = &((Processes *)executor)->threads[number];
	g_assert(!thread->in_hand.task);
	if (thread->pipes)
		return;
	dismiss_keeper(thread);
	report_reader_clear(&thread->reports);
}

static const char *hint(const Executor *executor, const Task *task)
{
	const Processes *all = (const Processes *)executor;
	const Thread *thread = task ? &all->threads[task->thread] : NULL;
	if (thread && thread->in_hand.task == task && thread->process.exited &&
	    thread->process.exit.holds_output)
		return "it has exited, but a process that it started still holds its output open (send that "
		       "one's output to a file or to /dev/null)";
	if (!all->setup.persistent || all->setup.answers_with_codes || all->answered)
		return NULL;
	return "no worker has answered yet: after each element it must write `done` to descriptor 3 (echo "
	       "done >&3)";
}

static void free_all(Executor *executor)
{
	Processes *all = (Processes *)executor;
	for (int thread = 0; thread < all->setup.threads; thread++)
		release(executor, thread);
	g_string_free(all->launch.command.arguments, true);
	g_string_free(all->launch.command.variables, true);
	g_free(all->launch.input);
	g_string_free(all->message, true);
	g_free(all->threads);
	g_free(all);
}

Executor *process_executor_new(Loop *loop, Brood *brood, const ProcessSetup *setup)
{
	Processes *all = g_new(Processes, 1);
	*all = (Processes){
		.executor = { start, stop, hurry, set_paused, release, hint, free_all },
		.loop = loop,
		.brood = brood,
		.setup = *setup,
		.launch.command = { g_string_new(NULL), g_string_new(NULL) },
		.message = g_string_new(NULL),
		.threads = g_new0(Thread, setup->threads),
	};
	for (int thread = 0; thread < setup->threads; thread++)
		all->threads[thread].all = all;
	return &all->executor;
}

bool process_executor_has_worker(const Executor *executor, int thread)
{
	return ((const Processes *)executor)->threads[thread].pipes != NULL;
}
