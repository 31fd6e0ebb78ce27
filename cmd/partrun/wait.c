#include "verbs.h"

#include "background/await.h"
#include "store/queues.h"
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

/* Returns the graver of its exit status and the one so far. */
static int await_run(Store *store, int64_t id, const Options *options, int so_far, GError **error)
{
	g_autoptr(json_t) response = await_response(store, id, error);
	if (response && options->json)
		print_json(response);
	else if (response)
		print_response_if_due(response, options->queue != NULL);
	return exit_status_gravest(so_far, (int)json_number_at(response, "exit_status"));
}

static int await_queue(Store *store, const Options *options, GError **error)
{
	int gravest = EXIT_SUCCESS;
	int64_t first = queue_first_untold(store, options->queue, error);
	int64_t last = 0;
	for (int64_t id = first; id && !*error; id = queue_next(store, options->queue, id, error)) {
		gravest = await_run(store, id, options, gravest, error);
		/* `keep` may delete a job that has succeeded before its turn comes here. */
		if (*error && (*error)->code == ERROR_INPUT && !await_is_own(store, id))
			g_clear_error(error);
		if (*error)
			break;
		last = id;
	}
	if (!*error)
		queue_note_told(store, options->queue, first, last, error);
	return gravest;
}

int verb_wait(Options *options, GError **error)
{
	g_autoptr(Store) store = store_open_existing(options->state, error);
	if (store && options->queue)
		return await_queue(store, options, error);
	g_autoptr(GArray) ids = store ? find_runs(store, options->operands, error) : NULL;
	int gravest = EXIT_SUCCESS;
	for (guint i = 0; ids && i < ids->len && !*error; i++)
		gravest = await_run(store, g_array_index(ids, int64_t, i), options, gravest, error);
	return gravest;
}
