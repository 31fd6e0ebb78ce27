#include "http/pace.h"

enum {
	/* Timers are late by up to a millisecond. Catching up on that much keeps high rates true, and no
	 * burst follows a lull. */
	CATCH_UP_NS = 2000000,
	NS_PER_US = 1000,
	MOST_CONNECTING = 1024,
	/* One that takes longer waits for its host, and holds up no other. */
	CONNECTING_US = 5 * G_TIME_SPAN_SECOND,
};

typedef struct {
	char *origin;
	int64_t until;
	GQueue waiting;
	GSequenceIter *place;
} Pause;

struct Pace {
	Loop *loop;
	const PaceEvents *events;
	int64_t interval_ns;
	int64_t next_ns;
	GQueue waiting;
	GQueue connecting;
	Timer turn;
	GHashTable *pauses; /* by origin */
	GSequence *by_end;
	Timer pause_end;
};

static void wait_in(GQueue *queue, Ticket *ticket)
{
	ticket->queue = queue;
	ticket->link.data = ticket;
	g_queue_push_tail_link(queue, &ticket->link);
}

static void unqueue(Ticket *ticket)
{
	if (ticket->queue)
		g_queue_unlink(g_steal_pointer(&ticket->queue), &ticket->link);
}

static Ticket *take_first(GQueue *queue)
{
	Ticket *ticket = queue->head->data;
	unqueue(ticket);
	return ticket;
}

static bool waits_out_pause(Pace *pace, Ticket *ticket)
{
	g_autofree char *origin =
		g_hash_table_size(pace->pauses) ? pace->events->origin(ticket->owner) : NULL;
	Pause *pause = origin ? g_hash_table_lookup(pace->pauses, origin) : NULL;
	if (pause)
		wait_in(&pause->waiting, ticket);
	return pause != NULL;
}

static int64_t next_turn_ns(const Pace *pace)
{
	if (pace->connecting.length < MOST_CONNECTING)
		return pace->next_ns;
	const Ticket *oldest = pace->connecting.head->data;
	return MAX(pace->next_ns, (oldest->went_at + CONNECTING_US) * NS_PER_US);
}

static void let_go(void *context)
{
	Pace *pace = context;
	int64_t now_ns = g_get_monotonic_time() * NS_PER_US;
	while (pace->waiting.head && next_turn_ns(pace) <= now_ns) {
		Ticket *ticket = take_first(&pace->waiting);
		if (waits_out_pause(pace, ticket))
			continue;
		pace->next_ns =
			(now_ns - pace->next_ns > CATCH_UP_NS ? now_ns : pace->next_ns) + pace->interval_ns;
		if (pace->connecting.length == MOST_CONNECTING)
			take_first(&pace->connecting);
		ticket->went_at = now_ns / NS_PER_US;
		wait_in(&pace->connecting, ticket);
		pace->events->go(ticket->owner);
	}
	if (pace->waiting.head)
		loop_schedule(pace->loop, &pace->turn, next_turn_ns(pace) / NS_PER_US + 1);
}

void pace_enter(Pace *pace, Ticket *ticket)
{
	wait_in(&pace->waiting, ticket);
	let_go(pace);
}

void pace_leave(Pace *pace, Ticket *ticket)
{
	if (ticket->queue == &pace->connecting && pace->connecting.length == MOST_CONNECTING)
		loop_schedule(pace->loop, &pace->turn, 0);
	unqueue(ticket);
}

static Pause *first_to_end(const Pace *pace)
{
	return g_sequence_is_empty(pace->by_end) ? NULL
						 : g_sequence_get(g_sequence_get_begin_iter(pace->by_end));
}

static void end_pauses(void *context)
{
	Pace *pace = context;
	Pause *pause;
	while ((pause = first_to_end(pace)) && pause->until <= loop_now(pace->loop)) {
		while (pause->waiting.head)
			wait_in(&pace->waiting, take_first(&pause->waiting));
		g_sequence_remove(pause->place);
		g_hash_table_remove(pace->pauses, pause->origin);
	}
	loop_schedule(pace->loop, &pace->pause_end, pause ? pause->until : NEVER);
	let_go(pace);
}

static int by_end(const void *a, const void *b, void *context G_GNUC_UNUSED)
{
	int64_t difference = ((const Pause *)a)->until - ((const Pause *)b)->until;
	return (difference > 0) - (difference < 0);
}

void pace_pause(Pace *pace, const char *origin, int64_t ms)
{
	Pause *pause = g_hash_table_lookup(pace->pauses, origin);
	if (pause) {
		g_sequence_remove(pause->place);
	} else {
		pause = g_new0(Pause, 1);
		pause->origin = g_strdup(origin);
		g_hash_table_insert(pace->pauses, pause->origin, pause);
	}
	int64_t until = g_get_monotonic_time() + ms * G_TIME_SPAN_MILLISECOND;
	pause->until = MAX(pause->until, until);
	pause->place = g_sequence_insert_sorted(pace->by_end, pause, by_end, NULL);
	loop_schedule(pace->loop, &pace->pause_end, first_to_end(pace)->until);
}

Pace *pace_new(Loop *loop, int64_t interval_ns, const PaceEvents *events)
{
	Pace *pace = g_new(Pace, 1);
	*pace = (Pace){ .loop = loop,
			.events = events,
			.interval_ns = interval_ns,
			.turn = { .fire = let_go, .context = pace },
			.pauses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
			.by_end = g_sequence_new(NULL),
			.pause_end = { .fire = end_pauses, .context = pace } };
	return pace;
}

void pace_free(Pace *pace)
{
	loop_schedule(pace->loop, &pace->turn, NEVER);
	loop_schedule(pace->loop, &pace->pause_end, NEVER);
	g_sequence_free(pace->by_end);
	g_hash_table_unref(pace->pauses);
	g_free(pace);
}
