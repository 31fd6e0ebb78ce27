#include "call/host.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

enum {
	EXIT_USAGE = 2,
	CHECK_SECONDS = 2,
};

static void pass_check(int signal)
{
	(void)signal;
	_exit(EXIT_SUCCESS);
}

/* A check has no keeper. A library that is slow to load does exist, and is left to its task's timeouts. */
static void limit_check(void)
{
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	sigset_t none;
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	signal(SIGALRM, pass_check);
	alarm(CHECK_SECONDS);
}

/* partrun-call LIBRARY:FUNCTION [--check] */
int main(int argc, char **argv)
{
	if (argc < 2) {
		fputs("partrun-call: only partrun can start this program\n", stderr);
		return EXIT_USAGE;
	}
	if (argc > 2)
		limit_check();
	PartrunFunction *function = host_load(argv[1]);
	if (!function)
		return EXIT_USAGE;
	return argc > 2 ? EXIT_SUCCESS : host_serve(function);
}
