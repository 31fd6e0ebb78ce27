/* Functions for --call. */
#include "call/partrun.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int a_variable = 1;

__attribute__((constructor)) static void load(void)
{
	while (getenv("HANG_AT_LOAD"))
		pause();
}

static const char *shown(const char *text)
{
	return text ? text : "-";
}

PARTRUN_FUNCTION(describe)
{
	printf("run %" PRId64 " task %" PRId64 " attempt %d thread %d/%d share %d/%d %s %s", task->run,
	       task->task, task->attempt, task->thread_id, task->thread_count, task->share_index,
	       task->share_count, task->dimension, task->params);
	for (const char *const *element = task->elements; *element; element++)
		printf(" [%s]", *element);
	printf(" %zu\n", task->element_count);
	return 0;
}

PARTRUN_FUNCTION(look_up)
{
	printf("%s %s %s %d\n", shown(partrun_param(task, "year")), shown(partrun_field(task, "Sales Rep")),
	       shown(partrun_param(task, "none")), getchar());
	return 0;
}

PARTRUN_FUNCTION(report)
{
	partrun_ready(task);
	partrun_info(task, "100%s\ndone 0");
	partrun_warning(task, "late");
	partrun_count(task, "rows", 2.5L);
	partrun_progress(task, 1, 2);
	return 0;
}

/* Does as its element says, and prints how many calls this process has had. */
PARTRUN_FUNCTION(obey)
{
	static int calls;
	const char *order = task->elements[0];
	if (strcmp(order, "crash") == 0)
		raise(SIGABRT);
	if (strcmp(order, "exit") == 0)
		exit(EXIT_SUCCESS);
	if (strcmp(order, "error") == 0)
		partrun_error(task, "no such region");
	while (strcmp(order, "hang") == 0)
		pause();
	printf("%s %d\n", order, ++calls);
	return (int)strtol(order, NULL, 10);
}
