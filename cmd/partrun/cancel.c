#include "verbs.h"

#include "background/await.h"
#include "background/dispatcher.h"

#include <inttypes.h>
#include <stdio.h>

int verb_cancel(Options *options, GError **error)
{
	g_autoptr(Store) store = NULL;
	g_autoptr(Run) run = open_run(options, &store, error);
	if (run && run->finished)
		fprintf(stderr, "partrun: run %" PRId64 " had already ended\n", run->id);
	if (run && run_ask_to_cancel(store, run->id, error) && !await_is_own(store, run->id))
		run_outlast(store, run->id, error);
	if (run && !*error && store->has_jobs)
		dispatcher_ensure(store, error);
	return EXIT_SUCCESS;
}
