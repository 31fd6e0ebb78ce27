/* With the part of runner.h that sends a run to the background. */
#include "runner/job.h"

#include "background/dispatcher.h"
#include "background/standing.h"
#include "base/name.h"

Job job_of(const Runner *runner)
{
	const Options *options = runner->options;
	return (Job){
		.queue = options->queue,
		.width = options->queue_limit,
		.has_name = runner->has_name,
		.waits_for_name = options->if_running == IF_RUNNING_WAIT,
	};
}

GArray *job_find_needs(const Runner *runner, GError **error)
{
	const GPtrArray *after = runner->options->after;
	g_autoptr(GArray) needs = g_array_new(false, false, sizeof(int64_t));
	for (guint i = 0; i < after->len; i++) {
		g_autoptr(Run) needed = run_find(runner->past, after->pdata[i], error);
		if (!needed) {
			g_prefix_error(error, "--after: ");
			return NULL;
		}
		g_array_append_val(needs, needed->id);
	}
	return g_steal_pointer(&needs);
}

static bool submit(Runner *runner, GError **error)
{
	g_autoptr(GArray) needs = job_find_needs(runner, error);
	if (!needs)
		return false;
	Job job = job_of(runner);
	job.needs = needs;
	job.standing = standing_get(runner->descriptor_limit);
	return jobs_submit(runner->store, runner->run, &job, error);
}

static bool store_run(Runner *runner, GError **error)
{
	Run *run = runner->run;
	if (run->id)
		return runner->response || run_reopen(runner->store, run, error);
	return runner->options->verb == VERB_SUBMIT ? submit(runner, error)
						    : run_begin(runner->store, run, true, error);
}

bool runner_detach(Runner *runner, Detachment *detachment, GError **error)
{
	if (!store_run(runner, error)) {
		detach_free(detachment);
		return false;
	}
	Run *run = runner->run;
	bool waits = run_is_waiting(run);
	if (waits && run->name && runner->has_name) {
		g_autofree char *key = name_fold(run->name);
		lock_release(&runner->store->locks, LOCK_NAME, lock_key_of_name(key));
	}
	runner->is_background = true;
	detach_release(detachment, run->id);
	if (waits)
		dispatcher_ensure_own(runner->store, error);
	return !waits;
}
