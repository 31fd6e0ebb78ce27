#include "executor/thread.h"

#include "base/signals.h"
#include "executor/cause.h"

#include <errno.h>
#include <unistd.h>

static void forget_process(Thread *thread, bool park)
{
	thread->link->kind->finish(thread->link, park);
	g_free(thread->process.program);
	thread->process = (Process){ 0 };
}

static void end_attempt(Thread *thread, EndKind kind, int exit_code, const char *cause)
{
	const ProcessSetup *setup = &thread->crew->setup;
	g_autofree char *fault = thread->in_hand.fault;
	Task *task = thread->in_hand.task;
	thread->in_hand = (InHand){ 0 };
	thread->link->kind->attend(thread->link, false);
	bool faulted = kind == ENDED_OK && fault;
	/* `release` would come only once its output is out, which may wait for a thread that needs this
	 * place. */
	if (kind == ENDED_OK && !faulted && task->pinned && task->node && !thread->process.is_worker)
		thread->link->kind->dismiss(thread->link);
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
		thread->link->kind->stop(thread->link, thread->crew->hurried);
	thread->process.told_to_stop = true;
}

static void take_code(Thread *thread, const char *text)
{
	int code = thread->in_hand.code = (int)g_ascii_strtoll(text, NULL, 10);
	if (code == 0 || code_set_has(&thread->crew->setup.ok_exit, code))
		return;
	g_autofree char *fault = g_strdup_printf("the function returned %d", code);
	set_fault(thread, fault);
}

static void take_answer(Thread *thread, const Report *report)
{
	const ProcessSetup *setup = &thread->crew->setup;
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
	thread->crew->has_answered = thread->process.has_answered = true;
	thread->process.ready = !setup->answers_with_codes;
}

static void handle_report(const Report *report, void *context)
{
	Thread *thread = context;
	const ProcessSetup *setup = &thread->crew->setup;
	if (report->kind == REPORT_READY)
		thread->process.ready = true;
	if (report->kind == REPORT_ERROR || report->kind == REPORT_FAILED)
		set_fault(thread, *report->text ? report->text : "reported a failure");
	if (thread->process.is_worker && (report->kind == REPORT_DONE || report->kind == REPORT_FAILED))
		take_answer(thread, report);
	setup->events->report(setup->context, thread->in_hand.task, report);
}

static void handle_bytes(void *context, int fd, const char *bytes, size_t size)
{
	Thread *thread = context;
	const ProcessSetup *setup = &thread->crew->setup;
	if (fd == TASK_REPORT_FD)
		report_reader_feed(&thread->reports, bytes, size, handle_report, thread);
	else
		setup->events->output(setup->context, thread->in_hand.task, (Stream)fd, bytes, size);
}

/* Takes `why`. */
static void end_unstarted(Thread *thread, char *why, int cause)
{
	bool no_room = cause == EAGAIN || cause == EMFILE || cause == ENFILE || cause == ENOMEM;
	forget_process(thread, false);
	/* A keeper on a node would lose its place, and takes no room from the others. */
	if (no_room && !thread->link->node)
		thread->link->kind->dismiss(thread->link);
	end_attempt(thread, no_room ? ENDED_NO_ROOM : ENDED_FAILED, code_of_failed_start(cause), why);
	g_free(why);
}

static char *cause_of_interruption(const Thread *thread)
{
	const Link *link = thread->link;
	int signal = thread->process.exit.interrupted;
	if (signal == INTERRUPTED_BY_SILENCE) {
		g_autofree char *setting = options_cite(thread->crew->setup.slurm.options, "node_timeout");
		return g_strdup_printf("was stopped, because its keeper heard nothing from main (%s)",
				       setting);
	}
	const char *remark = link->kind->remark(link);
	return g_strdup_printf("was stopped, because its keeper got signal %d%s%s", signal,
			       remark ? ": " : "", remark ? remark : "");
}

/* Why the exit fails the attempt in hand, or NULL. */
static char *judge_exit(const Thread *thread)
{
	const FrameExit *exit = &thread->process.exit;
	if (exit->interrupted)
		return cause_of_interruption(thread);
	if (thread->in_hand.answered)
		return g_strdup(thread->in_hand.fault);
	if (thread->process.is_worker && !is_dismissal(thread->in_hand.task)) {
		g_autofree char *how = cause_of_exit(exit->wait_status);
		return thread->crew->setup.answers_with_codes
			       ? g_strdup_printf("the function did not return: its process %s", how)
			       : g_strdup_printf("the worker %s before it answered with `echo done >&3`",
						 how);
	}
	int code = code_of_exit(exit->wait_status);
	bool ok = code == 0 || code_set_has(&thread->crew->setup.ok_exit, code);
	if (!ok)
		return cause_of_exit(exit->wait_status);
	/* A descendant that holds the output may still be reading. */
	bool left_input = thread->process.must_read_input && !exit->holds_output &&
			  thread->link->kind->unread(thread->link) > 0;
	return left_input ? g_strdup("exited with input unread") : NULL;
}

static void begin(Thread *thread);

/* As one does that makes way for a fresh one after so many elements. */
static bool has_retired(const Thread *thread)
{
	const Process *process = &thread->process;
	return process->has_answered && !process->told_to_stop && !process->exit.wait_status &&
	       !process->exit.interrupted && !process->exit.has_descendants && !thread->in_hand.fault &&
	       thread->in_hand.handed > 0 &&
	       thread->link->kind->unread(thread->link) == thread->in_hand.handed;
}

/* After the process's exit: ends the attempt, unless there is something to wait for. */
static void conclude(Thread *thread)
{
	const FrameExit *exit = &thread->process.exit;
	if (exit->start_errno) {
		end_unstarted(
			thread,
			cause_of_failed_start(thread->process.program, thread->link->node, exit->start_errno),
			exit->start_errno);
		return;
	}
	if (has_retired(thread)) {
		forget_process(thread, false);
		begin(thread);
		return;
	}
	g_autofree char *cause = judge_exit(thread);
	bool failed = cause || thread->in_hand.fault || thread->process.told_to_stop;
	if (failed && (exit->has_descendants || exit->holds_output)) {
		stop_process(thread);
		return;
	}
	if (exit->holds_output ||
	    (!failed && thread->process.is_worker && thread->link->kind->is_held(thread->link)))
		return;

	int code = code_of_exit(exit->wait_status);
	forget_process(thread, exit->has_descendants);
	end_attempt(thread, cause ? ENDED_FAILED : ENDED_OK, code, cause);
}

/* A worker's exit is held against the element in hand only if it has not answered for that one. */
static void look_at_worker(void *context)
{
	Thread *thread = context;
	if (thread->in_hand.answered && !thread->process.told_to_stop) {
		thread->link->kind->drain(thread->link, STDERR_FILENO);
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
	if (thread->process.is_worker)
		thread->link->kind->drain(thread->link, TASK_REPORT_FD);
	report_reader_end(&thread->reports, handle_report, thread);
}

static void handle_loss(void *context, const char *how, bool is_swept)
{
	Thread *thread = context;
	if (thread->in_hand.task)
		drain(thread);
	/* Nothing of the task is left, which is all that a stop asks for. */
	EndKind kind = thread->process.told_to_stop && is_swept ? ENDED_FAILED : ENDED_UNKNOWN;
	thread->link->kind->dismiss(thread->link);
	forget_process(thread, false);
	if (!thread->in_hand.task)
		return;
	g_autofree char *cause = g_strconcat("nobody saw it end: ", how, NULL);
	end_attempt(thread, kind, NO_EXIT_CODE, cause);
}

static void handle_survivor(Thread *thread, int survivor)
{
	/* A retry would run beside it. */
	if (thread->in_hand.task)
		thread->in_hand.task->is_last_attempt = true;
	g_autofree char *how = cause_of_survival(survivor, thread->link->node);
	handle_loss(thread, how, false);
}

static void handle_exit(void *context, const FrameExit *exit)
{
	Thread *thread = context;
	if (exit->survivor) {
		handle_survivor(thread, (int)exit->survivor);
		return;
	}
	thread->process.exited = true;
	thread->process.exit = *exit;
	if (!thread->in_hand.task)
		return;
	drain(thread);
	look_at_worker(thread);
}

static void handle_arrival(void *context)
{
	Thread *thread = context;
	const ProcessSetup *setup = &thread->crew->setup;
	if (thread->is_away)
		setup->events->thread_back(setup->context, thread->number);
	thread->is_away = false;
	if (thread->in_hand.awaits_keeper)
		begin(thread);
}

static void handle_refusal(void *context, const GError *error, bool is_final)
{
	Thread *thread = context;
	const ProcessSetup *setup = &thread->crew->setup;
	forget_process(thread, false);
	if (is_final)
		setup->events->failed(setup->context, error);
	if (thread->in_hand.task)
		end_attempt(thread, ENDED_FAILED, NO_EXIT_CODE, error->message);
	else if (!is_final)
		thread->link->kind->summon(thread->link);
}

static void handle_leaving(void *context)
{
	Thread *thread = context;
	if (thread->process.exited)
		return;
	bool told_to_stop = thread->process.told_to_stop;
	forget_process(thread, false);
	if (thread->in_hand.task && told_to_stop)
		end_attempt(thread, ENDED_FAILED, NO_EXIT_CODE, NULL);
	else if (thread->in_hand.task)
		begin(thread);
}

const LinkEvents thread_link_events = { handle_bytes,   look_at_worker, handle_exit,   handle_loss,
					handle_arrival, handle_refusal, handle_leaving };

/* If it is not there, a task that any thread can take goes back to the engine, and another waits. */
static bool has_keeper(Thread *thread)
{
	Task *task = thread->in_hand.task;
	bool is_there = thread->link->kind->summon(thread->link);
	task->node = is_there ? thread->link->node : NULL;
	thread->in_hand.awaits_keeper = !is_there;
	thread->is_away = !is_there && !task->pinned;
	if (thread->is_away)
		end_attempt(thread, ENDED_AWAY, NO_EXIT_CODE, NULL);
	return is_there;
}

/* On failure the attempt has ended. */
static bool start_process(Thread *thread)
{
	Crew *crew = thread->crew;
	Launch *launch = &crew->launch;
	g_autoptr(GError) error = NULL;
	g_free(launch->input);
	*launch = (Launch){ .command = launch->command, .copy_of_input = thread->link->copy_of_input };
	if (!crew->setup.describe(crew->setup.context, thread->in_hand.task, launch, &error)) {
		end_attempt(thread, ENDED_FAILED, NO_EXIT_CODE, error->message);
		return false;
	}
	char *failure = thread->link->kind->start(thread->link, launch);
	if (failure) {
		end_unstarted(thread, failure, errno);
		return false;
	}
	thread->process = (Process){
		.program = g_strdup(launch->hides_program ? "the command" : launch->command.arguments->str),
		.started_at = loop_now(crew->loop),
		.is_worker = crew->setup.persistent,
		.must_read_input = launch->must_read_input,
	};
	crew->has_started = true;
	return true;
}

static void give_to_worker(Thread *thread, const Task *task)
{
	Crew *crew = thread->crew;
	g_autoptr(GError) error = NULL;
	if (is_dismissal(task)) {
		thread->link->kind->end_input(thread->link);
	} else if (crew->setup.hand(crew->setup.context, task, g_string_truncate(crew->message, 0), &error)) {
		thread->in_hand.handed = crew->message->len;
		thread->link->kind->write(thread->link, crew->message->str, crew->message->len);
	} else {
		end_attempt(thread, ENDED_FAILED, NO_EXIT_CODE, error->message);
		return;
	}
	if (thread->process.exited)
		drain(thread);
	look_at_worker(thread);
}

static void begin(Thread *thread)
{
	const ProcessSetup *setup = &thread->crew->setup;
	Task *task = thread->in_hand.task;
	if (thread->process.is_worker)
		task->node = thread->link->node;
	else if (!has_keeper(thread) || !start_process(thread))
		return;
	setup->events->started(setup->context, task);
	if (thread->process.ready)
		setup->events->report(setup->context, task, &(Report){ .kind = REPORT_READY });
	thread->link->kind->attend(thread->link, true);
	if (thread->process.is_worker)
		give_to_worker(thread, task);
}

void thread_start(Thread *thread, Task *task)
{
	thread->in_hand.task = task;
	if (thread->crew->setup.persistent && is_dismissal(task) && !thread->process.is_worker)
		end_attempt(thread, ENDED_UNKNOWN, NO_EXIT_CODE, "nobody saw it end: its keeper died");
	else
		begin(thread);
}

void thread_stop(Thread *thread)
{
	if (thread->in_hand.awaits_keeper) {
		thread->link->kind->dismiss(thread->link);
		end_attempt(thread, ENDED_FAILED, NO_EXIT_CODE, NULL);
		return;
	}
	stop_process(thread);
	if (thread->process.is_worker)
		look_at_worker(thread);
}
