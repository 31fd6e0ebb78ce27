/* A function for --call that runs ./job on its parameter `own` and its elements, which need no quotes. */
#include "call/partrun.h"

#include <stdio.h>
#include <stdlib.h>

PARTRUN_FUNCTION(delegate)
{
	char command[256];
	int length = snprintf(command, sizeof command, "./job %s", partrun_param(task, "own"));
	for (const char *const *element = task->elements; *element; element++)
		length += snprintf(command + length, sizeof command - (size_t)length, " %s", *element);
	return system(command) != 0; /* NOLINT(cert-env33-c) */
}
