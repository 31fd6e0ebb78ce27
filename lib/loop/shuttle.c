#include "loop/shuttle.h"

#include "base/signals.h"

#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum {
	/* Ignored by default, so its handler changes nothing for those who send it from outside. */
	RECALL_SIGNAL = SIGURG,
	RECALL_REPEAT_MS = 2,
};

struct Shuttle {
	Loop *loop;
	const ShuttleRoute *route;
	void *context;
	Watch back;
	Timer departure;
	int64_t wanted_at;
	int64_t last_at;
	bool under_way;
	bool has_thread;
	pthread_t thread;

	pthread_mutex_t mutex; /* guards the two flags, and passes the load from one thread to the other */
	pthread_cond_t changed;
	bool loaded;
	bool closing;
};

static void ignore(int signal G_GNUC_UNUSED)
{
}

static void *serve(void *context)
{
	Shuttle *shuttle = context;
	signals_mask_one(SIG_UNBLOCK, RECALL_SIGNAL);

	for (;;) {
		pthread_mutex_lock(&shuttle->mutex);
		while (!shuttle->loaded && !shuttle->closing)
			pthread_cond_wait(&shuttle->changed, &shuttle->mutex);
		bool closing = shuttle->closing;
		pthread_mutex_unlock(&shuttle->mutex);
		if (closing)
			return NULL;

		shuttle->route->work(shuttle->context);
		pthread_mutex_lock(&shuttle->mutex);
		shuttle->loaded = false;
		pthread_mutex_unlock(&shuttle->mutex);
		eventfd_write(shuttle->back.fd, 1);
	}
}

static void raise_flag(Shuttle *shuttle, bool *flag)
{
	pthread_mutex_lock(&shuttle->mutex);
	*flag = true;
	pthread_mutex_unlock(&shuttle->mutex);
	pthread_cond_signal(&shuttle->changed);
}

static void want(Shuttle *shuttle, int64_t at)
{
	shuttle->wanted_at = at;
	loop_schedule(shuttle->loop, &shuttle->departure, shuttle->under_way ? NEVER : at);
}

static void depart(void *context)
{
	Shuttle *shuttle = context;
	if (!shuttle->has_thread)
		shuttle->has_thread = pthread_create(&shuttle->thread, NULL, serve, shuttle) == 0;
	/* At the limit of processes there is no thread to be had, and the run must still go on. */
	if (!shuttle->has_thread) {
		shuttle_run_now(shuttle);
		return;
	}
	shuttle->under_way = true;
	shuttle->wanted_at = NEVER;
	shuttle->last_at = loop_now(shuttle->loop);
	shuttle->route->load(shuttle->context);
	raise_flag(shuttle, &shuttle->loaded);
}

static void arrive(void *context, uint32_t events G_GNUC_UNUSED)
{
	Shuttle *shuttle = context;
	eventfd_t count;
	if (eventfd_read(shuttle->back.fd, &count) < 0)
		return;
	pthread_mutex_lock(&shuttle->mutex);
	shuttle->under_way = shuttle->loaded;
	pthread_mutex_unlock(&shuttle->mutex);
	want(shuttle, shuttle->wanted_at);
	shuttle->route->unload(shuttle->context);
}

Shuttle *shuttle_new(Loop *loop, const ShuttleRoute *route, void *context, GError **error)
{
	int fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (fd < 0) {
		error_set_errno(error, ERROR_SYSTEM, "cannot start the event loop");
		return NULL;
	}
	/* GLib sets up its errors on their first use, in a way that a race detector cannot follow. */
	g_error_free(g_error_new_literal(G_FILE_ERROR, 0, ""));
	Shuttle *shuttle = g_new(Shuttle, 1);
	*shuttle = (Shuttle){
		.loop = loop,
		.route = route,
		.context = context,
		.back = { .fd = fd, .ready = arrive, .context = shuttle },
		.departure = { .fire = depart, .context = shuttle },
		.wanted_at = NEVER,
		.mutex = PTHREAD_MUTEX_INITIALIZER,
		.changed = PTHREAD_COND_INITIALIZER,
	};
	loop_watch(loop, &shuttle->back, EPOLLIN);
	return shuttle;
}

void shuttle_request(Shuttle *shuttle)
{
	if (shuttle->wanted_at == NEVER)
		want(shuttle, shuttle->last_at + shuttle->route->interval_us);
}

void shuttle_hurry(Shuttle *shuttle)
{
	want(shuttle, 0);
}

static void await(Shuttle *shuttle, bool interrupt)
{
	while (shuttle->under_way) {
		if (interrupt)
			pthread_kill(shuttle->thread, RECALL_SIGNAL);
		struct pollfd back = { .fd = shuttle->back.fd, .events = POLLIN };
		poll(&back, 1, interrupt ? RECALL_REPEAT_MS : -1);
		arrive(shuttle, 0);
	}
	want(shuttle, NEVER);
}

void shuttle_wait(Shuttle *shuttle)
{
	await(shuttle, false);
}

void shuttle_recall(Shuttle *shuttle)
{
	if (shuttle->under_way)
		sigaction(RECALL_SIGNAL, &(struct sigaction){ .sa_handler = ignore }, NULL);
	await(shuttle, true);
}

void shuttle_run_now(Shuttle *shuttle)
{
	shuttle_wait(shuttle);
	shuttle->route->load(shuttle->context);
	shuttle->route->work(shuttle->context);
	shuttle->last_at = g_get_monotonic_time();
	shuttle->route->unload(shuttle->context);
}

void shuttle_free(Shuttle *shuttle)
{
	if (!shuttle)
		return;
	g_assert(!shuttle->under_way);
	if (shuttle->has_thread) {
		raise_flag(shuttle, &shuttle->closing);
		pthread_join(shuttle->thread, NULL);
	}
	want(shuttle, NEVER);
	loop_close(shuttle->loop, &shuttle->back);
	g_free(shuttle);
}
