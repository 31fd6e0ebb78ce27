#include "executor/process.h"

#include "executor/local.h"
#include "executor/remote.h"
#include "executor/thread.h"

typedef struct {
	Executor executor;
	Crew crew;
	Brood *brood;
	Cluster *cluster; /* NULL on main's machine */
	bool paused;
	Thread *threads; /* each has a link from its first task on */
} Processes;

static void start(Executor *executor, Task *task)
{
	Processes *all = (Processes *)executor;
	Crew *crew = &all->crew;
	Thread *thread = &all->threads[task->thread];
	if (!thread->link) {
		*thread = (Thread){ .crew = crew, .number = task->thread };
		thread->link = all->cluster
				       ? remote_link_new(crew->loop, all->cluster, task->thread,
							 crew->setup.persistent, &thread_link_events, thread)
				       : local_link_new(crew->loop, all->brood, crew->setup.persistent,
							&thread_link_events, thread);
		thread->link->kind->pause(thread->link, all->paused);
	}
	thread_start(thread, task);
}

static void stop(Executor *executor, Task *task)
{
	Thread *thread = &((Processes *)executor)->threads[task->thread];
	if (thread->in_hand.task == task)
		thread_stop(thread);
}

static void hurry(Executor *executor)
{
	Processes *all = (Processes *)executor;
	all->crew.hurried = true;
	for (Thread *thread = all->threads; thread < all->threads + all->crew.setup.threads; thread++)
		if (thread->process.told_to_stop)
			thread->link->kind->stop(thread->link, true);
	brood_hurry(all->brood);
}

static void set_paused(Executor *executor, bool paused)
{
	Processes *all = (Processes *)executor;
	if (all->paused == paused)
		return;
	all->paused = paused;
	for (Thread *thread = all->threads; thread < all->threads + all->crew.setup.threads; thread++)
		if (thread->link)
			thread->link->kind->pause(thread->link, paused);
}

static void release(Executor *executor, int number)
{
	Thread *thread = &((Processes *)executor)->threads[number];
	g_assert(!thread->in_hand.task);
	if (!thread->link || thread->process.is_worker)
		return;
	thread->link->kind->free(thread->link);
	thread->link = NULL;
	report_reader_clear(&thread->reports);
}

static const char *hint(const Executor *executor, const Task *task)
{
	const Processes *all = (const Processes *)executor;
	const Crew *crew = &all->crew;
	const Thread *thread =
		task && all->threads[task->thread].in_hand.task == task ? &all->threads[task->thread] : NULL;
	if (all->cluster && (thread ? thread->in_hand.awaits_keeper : !crew->has_started))
		return task ? "Slurm had not started it" : "it is still waiting in Slurm's queue";
	if (thread && thread->process.exited && thread->process.exit.holds_output)
		return "it has exited, but a process that it started still holds its output open (send that "
		       "one's output to a file or to /dev/null)";
	if (!crew->setup.persistent || crew->setup.answers_with_codes || crew->has_answered)
		return NULL;
	return "no worker has answered yet: after each element it must write `done` to descriptor 3 (echo "
	       "done >&3)";
}

static void free_all(Executor *executor)
{
	Processes *all = (Processes *)executor;
	Crew *crew = &all->crew;
	for (int thread = 0; thread < crew->setup.threads; thread++)
		release(executor, thread);
	cluster_free(all->cluster);
	g_string_free(crew->launch.command.arguments, true);
	g_string_free(crew->launch.command.variables, true);
	g_free(crew->launch.input);
	g_string_free(crew->message, true);
	g_free(all->threads);
	g_free(all);
}

Executor *process_executor_new(Loop *loop, Brood *brood, const ProcessSetup *setup)
{
	Processes *all = g_new(Processes, 1);
	*all = (Processes){
		.executor = { start, stop, hurry, set_paused, release, hint, free_all },
		.crew = { .loop = loop,
			  .setup = *setup,
			  .launch.command = { g_string_new(NULL), g_string_new(NULL) },
			  .message = g_string_new(NULL) },
		.brood = brood,
		.cluster = setup->slurm.options ? cluster_new(loop, brood, &setup->slurm) : NULL,
		.threads = g_new0(Thread, setup->threads),
	};
	/* A quick worker answers in less time than it takes to wake a CPU that has gone to sleep. */
	if (setup->persistent)
		loop_make_eager(loop);
	return &all->executor;
}

bool process_executor_has_worker(const Executor *executor, int thread)
{
	return ((const Processes *)executor)->threads[thread].process.is_worker;
}

void process_executor_end_input(Executor *executor, int thread)
{
	const Processes *all = (const Processes *)executor;
	const Thread *own = &all->threads[thread];
	/* A node is told of the end along with the bytes. */
	if (own->process.must_read_input && !all->cluster)
		own->link->kind->end_input(own->link);
}
