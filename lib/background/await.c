#include "background/await.h"

#include "background/dispatcher.h"
#include "store/ending.h"
#include "store/response.h"

enum {
	FIRST_PAUSE_US = 500,
	LONGEST_PAUSE_US = 50000,
	/* A dispatcher takes a moment to show that it is there. */
	ENSURE_INTERVAL_US = 200000,
};

static Run *look(Store *store, int64_t id, GError **error)
{
	g_autoptr(Run) run = run_load(store, id, error);
	int64_t now = g_get_monotonic_time();
	if (!run || !run_is_waiting(run) || now < store->ensured_at + ENSURE_INTERVAL_US)
		return g_steal_pointer(&run);
	store->ensured_at = now;
	return dispatcher_ensure(store, error) ? g_steal_pointer(&run) : NULL;
}

/* A resume may take the run up again just as it ends. */
json_t *await_response(Store *store, int64_t id, GError **error)
{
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
