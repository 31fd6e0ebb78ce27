#include "loop/loop.h"

#include "keeper/vigil.h"

#include <errno.h>
#include <unistd.h>

enum {
	EVENTS_PER_TURN = 256,
};

struct Loop {
	int epoll;
	int64_t now;
	GQueue timers;
	bool is_eager;
	Vigil vigil;
	int due_count;
	struct epoll_event due[EVENTS_PER_TURN];
};

Loop *loop_new(GError **error)
{
	int epoll = epoll_create1(EPOLL_CLOEXEC);
	if (epoll < 0) {
		error_set_errno(error, ERROR_SYSTEM, "cannot start the event loop");
		return NULL;
	}
	Loop *loop = g_new0(Loop, 1);
	loop->epoll = epoll;
	loop->now = g_get_monotonic_time();
	return loop;
}

void loop_free(Loop *loop)
{
	if (!loop)
		return;
	close(loop->epoll);
	g_free(loop);
}

void loop_watch(Loop *loop, Watch *watch, uint32_t events)
{
	if (events == watch->events)
		return;
	int change = !events ? EPOLL_CTL_DEL : watch->events ? EPOLL_CTL_MOD : EPOLL_CTL_ADD;
	struct epoll_event event = { .events = events, .data.ptr = watch };
	/* It fails only when the kernel is out of memory, which ends the program as it does in malloc. */
	if (epoll_ctl(loop->epoll, change, watch->fd, &event) < 0)
		g_error("cannot watch descriptor %d: %s", watch->fd, g_strerror(errno));
	watch->events = events;
	for (int i = 0; !events && i < loop->due_count; i++)
		if (loop->due[i].data.ptr == watch)
			loop->due[i].data.ptr = NULL;
}

void loop_close(Loop *loop, Watch *watch)
{
	if (watch->fd < 0)
		return;
	loop_watch(loop, watch, 0);
	close(watch->fd);
	watch->fd = -1;
}

void loop_schedule(Loop *loop, Timer *timer, int64_t at)
{
	if (timer->link.data)
		g_queue_unlink(&loop->timers, &timer->link);
	timer->at = at;
	timer->link.data = at == NEVER ? NULL : timer;
	if (timer->link.data)
		g_queue_push_tail_link(&loop->timers, &timer->link);
}

static Timer *first_timer(const Loop *loop)
{
	Timer *first = NULL;
	for (const GList *link = loop->timers.head; link; link = link->next) {
		Timer *timer = link->data;
		if (!first || timer->at < first->at)
			first = timer;
	}
	return first;
}

static int timeout_ms(const Loop *loop, int64_t until)
{
	const Timer *timer = first_timer(loop);
	if (timer)
		until = MIN(until, timer->at);
	if (until == NEVER)
		return -1;
	int64_t left = (until - g_get_monotonic_time() + 999) / 1000;
	return (int)CLAMP(left, 0, INT_MAX);
}

void loop_make_eager(Loop *loop)
{
	loop->is_eager = true;
}

static bool collect(Loop *loop, int timeout)
{
	loop->due_count = epoll_wait(loop->epoll, loop->due, EVENTS_PER_TURN, timeout);
	return loop->due_count > 0;
}

static bool glance(void *loop)
{
	return collect(loop, 0);
}

void loop_turn(Loop *loop, int64_t until)
{
	int timeout = timeout_ms(loop, until);
	if (!loop->is_eager || timeout == 0 || !vigil_keep(&loop->vigil, glance, loop))
		collect(loop, timeout);
	loop->now = g_get_monotonic_time();
	for (int i = 0; i < loop->due_count; i++) {
		Watch *watch = loop->due[i].data.ptr;
		if (watch)
			watch->ready(watch->context, loop->due[i].events);
	}
	loop->due_count = 0;

	for (Timer *timer; (timer = first_timer(loop)) && timer->at <= loop->now;) {
		loop_schedule(loop, timer, NEVER);
		timer->fire(timer->context);
	}
}

int64_t loop_now(const Loop *loop)
{
	return loop->now;
}
