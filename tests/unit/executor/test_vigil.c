#include "keeper/vigil.h"

#include <fcntl.h>
#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static bool note_look(void *has_looked)
{
	*(bool *)has_looked = true;
	return false;
}

static int vigils_among(Vigil *vigil, int waits)
{
	int vigils = 0;
	for (int i = 0; i < waits; i++) {
		bool has_looked = false;
		assert_false(vigil_keep(vigil, note_look, &has_looked));
		vigils += has_looked;
	}
	return vigils;
}

static void vigils_in_vain_get_rare_and_never_cease(void **state G_GNUC_UNUSED)
{
	Vigil vigil = { 0 };
	assert_int_equal(vigils_among(&vigil, 1), 1);
	assert_in_range(vigils_among(&vigil, 10000), 10, 25);
	assert_in_range(vigils_among(&vigil, 100000), 40, 100);
}

static void a_descriptor_is_found_only_once_it_is_ready(void **state G_GNUC_UNUSED)
{
	int ends[2];
	assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
	struct pollfd watch = { .fd = ends[0], .events = POLLIN };
	assert_false(vigil_poll(&(Vigil){ 0 }, &watch, 1));
	assert_int_equal(write(ends[1], "x", 1), 1);
	assert_true(vigil_poll(&(Vigil){ 0 }, &watch, 1));
	assert_int_equal(watch.revents, POLLIN);
	close(ends[0]);
	close(ends[1]);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(vigils_in_vain_get_rare_and_never_cease),
		cmocka_unit_test(a_descriptor_is_found_only_once_it_is_ready),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
