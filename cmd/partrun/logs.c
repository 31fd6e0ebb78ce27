#include "verbs.h"

#include "present/logs.h"

int verb_logs(Options *options, GError **error)
{
	g_autoptr(Store) store = NULL;
	g_autoptr(Run) run = open_run(options, &store, error);
	if (run)
		present_logs(store, run->id, options, error);
	return EXIT_SUCCESS;
}
