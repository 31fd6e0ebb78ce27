#include "verbs.h"

#include "store/response.h"

/* All are found first, so that a name means its latest run now, and a wrong one is told at once. */
static GArray *find_runs(Store *store, const GPtrArray *operands, GError **error)
{
	g_autoptr(GArray) ids = g_array_new(false, false, sizeof(int64_t));
	for (guint i = 0; i < MAX(operands->len, 1); i++) {
		g_autoptr(Run) run =
			run_find(store, operands->len ? g_ptr_array_index(operands, i) : NULL, error);
		if (!run)
			return NULL;
		g_array_append_val(ids, run->id);
	}
	return g_steal_pointer(&ids);
}

/* A resume may take the run up again just as it ends. */
static json_t *await_response(Store *store, int64_t id, GError **error)
{
	for (;;) {
		g_autoptr(json_t) response =
			run_outlast(store, id, error) ? response_read(store, id, error) : NULL;
		if (!response || json_is_integer(json_object_get(response, "exit_status")))
			return g_steal_pointer(&response);
	}
}

int verb_wait(Options *options, GError **error)
{
	g_autoptr(Store) store = store_open_existing(options->state, error);
	g_autoptr(GArray) ids = store ? find_runs(store, options->operands, error) : NULL;
	int gravest = EXIT_SUCCESS;
	for (guint i = 0; ids && i < ids->len; i++) {
		g_autoptr(json_t) response = await_response(store, g_array_index(ids, int64_t, i), error);
		if (!response)
			break;
		if (options->json)
			print_json(response);
		else
			print_response_if_due(response, false);
		gravest = exit_status_gravest(gravest, (int)json_number_at(response, "exit_status"));
	}
	return gravest;
}
