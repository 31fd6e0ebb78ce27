#include "http/pace.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define HOUR_MS (3600 * 1000)

typedef struct {
	Ticket ticket;
	const char *origin;
	int64_t went_at;
} Traveller;

static char *origin_of(void *traveller)
{
	return g_strdup(((Traveller *)traveller)->origin);
}

static void go(void *traveller)
{
	((Traveller *)traveller)->went_at = g_get_monotonic_time();
}

static const PaceEvents events = { origin_of, go };

static void enter(Pace *pace, Traveller *traveller, const char *origin)
{
	*traveller = (Traveller){ .ticket.owner = traveller, .origin = origin };
	pace_enter(pace, &traveller->ticket);
}

static void await(Loop *loop, const Traveller *traveller)
{
	while (!traveller->went_at)
		loop_turn(loop, NEVER);
}

static void finish(Loop *loop, Pace *pace, Traveller *travellers, size_t count)
{
	for (size_t i = 0; i < count; i++)
		pace_leave(pace, &travellers[i].ticket);
	pace_free(pace);
	loop_free(loop);
}

static void a_rate_holds_also_after_a_pause(void **state G_GNUC_UNUSED)
{
	Loop *loop = loop_new(NULL);
	Pace *pace = pace_new(loop, 5000000, &events);
	Traveller travellers[10];
	int64_t began_at = g_get_monotonic_time();
	pace_pause(pace, "a", 30);
	for (size_t i = 0; i < G_N_ELEMENTS(travellers); i++)
		enter(pace, &travellers[i], "a");
	for (size_t i = 0; i < G_N_ELEMENTS(travellers); i++) {
		await(loop, &travellers[i]);
		assert_true(travellers[i].went_at >= began_at + 30000 + (int64_t)i * 5000);
	}
	finish(loop, pace, travellers, G_N_ELEMENTS(travellers));
}

static void a_pause_is_never_shortened_and_holds_one_origin(void **state G_GNUC_UNUSED)
{
	Loop *loop = loop_new(NULL);
	Pace *pace = pace_new(loop, 0, &events);
	Traveller travellers[3];
	pace_pause(pace, "long", HOUR_MS);
	pace_pause(pace, "long", 1);
	pace_pause(pace, "short", 5);
	enter(pace, &travellers[0], "long");
	enter(pace, &travellers[1], "short");
	enter(pace, &travellers[2], "other");
	assert_true(travellers[2].went_at);
	await(loop, &travellers[1]);
	assert_false(travellers[0].went_at);
	finish(loop, pace, travellers, G_N_ELEMENTS(travellers));
}

static void only_so_many_connect_at_once(void **state G_GNUC_UNUSED)
{
	enum {
		COUNT = 2000
	};
	Loop *loop = loop_new(NULL);
	Pace *pace = pace_new(loop, 0, &events);
	g_autofree Traveller *travellers = g_new(Traveller, COUNT);
	for (size_t i = 0; i < COUNT; i++)
		enter(pace, &travellers[i], "a");
	assert_false(travellers[COUNT - 1].went_at);
	for (size_t i = 0; i < COUNT / 2; i++)
		pace_leave(pace, &travellers[i].ticket);
	loop_turn(loop, 0);
	assert_true(travellers[COUNT - 1].went_at);
	finish(loop, pace, travellers, COUNT);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_rate_holds_also_after_a_pause),
		cmocka_unit_test(a_pause_is_never_shortened_and_holds_one_origin),
		cmocka_unit_test(only_so_many_connect_at_once),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
