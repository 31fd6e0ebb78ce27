#include "verbs.h"

#include "background/dispatcher.h"

#include <inttypes.h>
#include <stdio.h>

int verb_cancel(Options *options, GError **error)
{
	g_autoptr(Store) store = NULL;
	g_autoptr(Run) run = open_run(options, &store, error);
	if (run && run->finished)
		fprintf(stderr, "partrun: run %" PRId64 " had already ended\n", run->id);
	/* One of the run's own tasks would wait for itself. */
	g_autofree char *own = run ? g_strdup_printf("%" PRId64, run->id) : NULL;
	bool from_inside = g_strcmp0(g_getenv("PARTRUN_RUN"), own) == 0 &&
			   g_strcmp0(g_getenv("PARTRUN_STATE"), options->state) == 0;
	if (run && run_ask_to_cancel(store, run->id, error) && !from_inside)
		run_outlast(store, run->id, error);
	if (run && !*error && store->has_jobs)
		dispatcher_ensure(store, error);
	return EXIT_SUCCESS;
}
