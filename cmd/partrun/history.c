#include "verbs.h"

#include "present/history.h"

int verb_history(Options *options, GError **error)
{
	g_autoptr(Store) store = store_exists(options->state) ? store_open(options->state, error) : NULL;
	if (!*error)
		present_history(store, options->name, options->limit,
				sheet_format(options->json, options->csv), error);
	return EXIT_SUCCESS;
}
