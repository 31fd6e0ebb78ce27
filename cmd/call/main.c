#include "call/host.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>

enum {
	EXIT_USAGE = 2,
};

/* partrun-call LIBRARY:FUNCTION [--check] */
int main(int argc, char **argv)
{
	if (argc < 2) {
		fputs("partrun-call: only partrun can start this program\n", stderr);
		return EXIT_USAGE;
	}
	/* A check has no keeper, and a library may hang as it loads. */
	if (argc > 2)
		prctl(PR_SET_PDEATHSIG, SIGKILL);
	PartrunFunction *function = host_load(argv[1]);
	if (!function)
		return EXIT_USAGE;
	return argc > 2 ? EXIT_SUCCESS : host_serve(function);
}
