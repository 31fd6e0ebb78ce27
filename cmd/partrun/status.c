#include "verbs.h"

#include "present/status.h"

int verb_status(Options *options, GError **error)
{
	g_autoptr(Store) store = NULL;
	g_autoptr(Run) run = open_run(options, &store, error);
	if (run)
		present_status(store, run, (TaskFilter){ options->task, options->thread }, options->json,
			       error);
	return EXIT_SUCCESS;
}
