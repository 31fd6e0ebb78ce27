#include "engine/task.h"

#include <string.h>

Task *task_new(int64_t number, int thread, const char *records, size_t size, size_t count)
{
	Task *task = g_malloc(sizeof *task + size + 1);
	*task = (Task){
		.number = number,
		.pinned = thread != ANY_THREAD,
		.thread = thread,
		.exit_code = NO_EXIT_CODE,
		.link.data = task,
		.count = count,
		.size = size,
	};
	memcpy(task->records, records, size);
	task->records[size] = '\0';
	return task;
}

void task_free(Task *task)
{
	if (!task)
		return;
	g_free(task->cause);
	g_free(task);
}

void task_set_cause(Task *task, const char *cause)
{
	g_free(task->cause);
	task->cause = g_strdup(cause);
}

const char *task_state_name(TaskState state)
{
	static const char *const names[TASK_STATES] = {
		[TASK_SCHEDULED] = "scheduled",
		[TASK_INITIATING] = "initiating",
		[TASK_RUNNING] = "running",
		[TASK_COMPLETED] = "completed",
		[TASK_FAILED] = "failed",
		[TASK_INITIATION_TIMEOUT] = "initiation_timeout",
		[TASK_EXECUTION_TIMEOUT] = "execution_timeout",
		[TASK_STALLED] = "stalled",
		[TASK_CANCELLED] = "cancelled",
		[TASK_SKIPPED] = "skipped",
		[TASK_UNKNOWN] = "unknown",
	};
	return names[state];
}

TaskState task_state_from_name(const char *name)
{
	TaskState state = TASK_SCHEDULED;
	while (state < TASK_UNKNOWN && g_strcmp0(task_state_name(state), name) != 0)
		state++;
	return state;
}

bool task_state_is_final(TaskState state)
{
	return state >= TASK_COMPLETED;
}

bool task_state_is_timeout(TaskState state)
{
	return state == TASK_INITIATION_TIMEOUT || state == TASK_EXECUTION_TIMEOUT || state == TASK_STALLED;
}
