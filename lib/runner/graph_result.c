/* The part of graph.h that keeps the result file. */
#include "flow/result.h"
#include "runner/graph.h"

#include <sys/stat.h>
#include <unistd.h>

static bool is_task_file(const Options *options, const struct stat *file)
{
	struct stat tasks;
	const char *path = g_str_equal(options->task_file, "-") ? "/dev/stdin" : options->task_file;
	return S_ISREG(file->st_mode) && stat(path, &tasks) == 0 && tasks.st_dev == file->st_dev &&
	       tasks.st_ino == file->st_ino;
}

bool graph_void_result(const Options *options, GError **error)
{
	if (!options->result_file)
		return true;
	struct stat there;
	bool exists = stat(options->result_file, &there) == 0;
	if (exists && is_task_file(options, &there))
		return error_set(error, ERROR_INPUT, "the result file %s is the task file; name another",
				 options->result_file);
	/* What is written to a pipe or a terminal cannot be taken back. */
	if (options->dry_run || (exists && (S_ISFIFO(there.st_mode) || S_ISCHR(there.st_mode))))
		return true;
	int64_t now = g_get_real_time();
	return result_write(&(Result){ .pid = getpid(), .started_us = now, .ended_us = now },
			    options->result_file, error);
}

void graph_conclude(Runner *runner)
{
	const json_t *response = runner->response;
	if (runner->options->verb != VERB_FLOW || !runner->options->result_file)
		return;
	int64_t good = json_number_at(response, "done_earlier") +
		       json_number_at(json_object_get(response, "tasks"), "completed");
	Result result = {
		.pid = getpid(),
		.tasks = runner->run->task_count,
		.failures = runner->run->task_count - (response ? good : runner->completed),
		.started_us = runner->run->started * G_TIME_SPAN_MILLISECOND,
		.ended_us = g_get_real_time(),
		.succeeded = response && !runner->error && json_number_at(response, "exit_status") == 0,
	};
	result_write(&result, runner->options->result_file, runner->error ? NULL : &runner->error);
}
