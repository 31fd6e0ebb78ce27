#include "background/await.h"

#include "background/dispatcher.h"
#include "store/ending.h"
#include "store/response.h"

#include <inttypes.h>

enum {
	FIRST_PAUSE_US = 500,
	LONGEST_PAUSE_US = 50000,
	ENSURE_INTERVAL_US = 200000,
};

static Run *look(Store *store, int64_t id, GError **error)
{
	g_autoptr(Run) run = run_load(store, id, error);
	int64_t now = g_get_monotonic_time();
	if (!run || run->finished || now < store->ensured_at + ENSURE_INTERVAL_US)
		return g_steal_pointer(&run);
	store->ensured_at = now;
	return dispatcher_ensure(store, error) ? g_steal_pointer(&run) : NULL;
}

bool await_is_own(const Store *store, int64_t id)
{
	g_autofree char *number = g_strdup_printf("%" PRId64, id);
	return g_strcmp0(g_getenv("PARTRUN_RUN"), number) == 0 &&
	       g_strcmp0(g_getenv("PARTRUN_STATE"), store->folder) == 0;
}

/* A resume may take the run up again just as it ends. */
json_t *await_response(Store *store, int64_t id, GError **error)
{
	if (await_is_own(store, id) && lock_is_held(&store->locks, LOCK_MAIN, id)) {
		error_set(error, ERROR_INPUT, "run %" PRId64 " cannot be waited for from inside itself", id);
		return NULL;
	}
	for (gulong pause = FIRST_PAUSE_US;; pause = MIN(pause + pause / 4, LONGEST_PAUSE_US)) {
		g_autoptr(Run) run = look(store, id, error);
		if (run && run_is_waiting(run)) {
			g_usleep(pause);
			continue;
		}
		g_autoptr(json_t) response =
			run && run_outlast(store, id, error) ? response_read(store, id, error) : NULL;
		if (!response || json_is_integer(json_object_get(response, "exit_status")))
			return g_steal_pointer(&response);
	}
}

bool await_is_over(Store *store, int64_t id, GError **error)
{
	g_autoptr(Run) run = ending_recover(store, error) ? look(store, id, error) : NULL;
	return !run || run->finished;
}
