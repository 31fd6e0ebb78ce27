/* vfork_floor JOBS LIST PROGRAM runs PROGRAM for each line of LIST, JOBS at a time. It captures and records
 * nothing, so its time is the floor for any tool that starts a process for each element. */
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static bool child_succeeded(void)
{
	int status;
	return wait(&status) > 0 && status == 0;
}

static bool run_once(char *program, char *argument)
{
	char *arguments[] = { program, argument, NULL };
	if (vfork() == 0) {
		execv(program, arguments);
		_exit(127);
	}
	return child_succeeded();
}

static bool run_share(long index, long jobs, const char *path, char *program)
{
	FILE *list = fopen(path, "re");
	if (!list)
		err(1, "%s", path);

	char line[4096];
	bool ok = true;
	for (long position = 0; ok && fgets(line, sizeof line, list); position++) {
		line[strcspn(line, "\n")] = '\0';
		if (position % jobs == index)
			ok = run_once(program, line);
	}
	fclose(list);
	return ok;
}

int main(int argc, char **argv)
{
	long jobs = argc == 4 ? strtol(argv[1], NULL, 10) : 0;
	if (jobs < 1)
		errx(2, "usage: vfork_floor JOBS LIST PROGRAM");

	/* vfork suspends its caller, so each job needs a parent of its own. */
	for (long index = 0; index < jobs; index++) {
		if (fork() == 0)
			_exit(!run_share(index, jobs, argv[2], argv[3]));
	}
	bool ok = true;
	for (long index = 0; index < jobs; index++)
		ok &= child_succeeded();
	return !ok;
}
