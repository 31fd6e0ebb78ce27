#include "executor/placement.h"
#include "executor/srun_options.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

/* The options for so many keepers, with spaces between, or else the error. */
static char *place(const char *option, const char *cpus, int keepers)
{
	g_autoptr(GPtrArray) options = g_ptr_array_new();
	if (option)
		g_ptr_array_add(options, (char *)option);
	g_autofree char *counts = g_strconcat("SLURM_JOB_CPUS_PER_NODE=", cpus, NULL);
	char *environment[] = { cpus ? "SLURM_JOB_ID=7" : NULL, counts, NULL };
	g_autoptr(GError) error = NULL;
	if (!srun_options_check(options, &error))
		return g_strconcat("error: ", error->message, NULL);
	g_autoptr(Placement) placement = placement_new(options, environment);
	GString *words = g_string_new(NULL);
	for (int i = 0; i < keepers; i++)
		placement_append(placement, "job", words);
	for (size_t i = 0; i < words->len; i++)
		if (!words->str[i])
			words->str[i] = ' ';
	return g_string_free(words, false);
}

static void assert_nodes(const char *option, const char *cpus, int keepers, const char *expected)
{
	g_autofree char *words = place(option, cpus, keepers);
	g_autoptr(GString) nodes = g_string_new(NULL);
	for (const char *at = words; (at = strstr(at, "--relative=")); at++)
		g_string_append_c(nodes, at[strlen("--relative=")]);
	assert_string_equal(nodes->str, expected);
}

static void a_users_option_beats_the_defaults_but_not_the_shape_of_the_job(void **state G_GNUC_UNUSED)
{
	g_autofree char *words = place("--export=NONE", NULL, 1);
	assert_string_equal(words,
			    "--job-name=job --export=ALL --mpi=none --export=NONE --nodes=1 --ntasks=1 ");
}

static void steps_are_spread_over_an_allocation_by_its_cpus(void **state G_GNUC_UNUSED)
{
	assert_nodes(NULL, "2(x3)", 7, "0120120");
	assert_nodes(NULL, "1(x2),4", 6, "012222");
	assert_nodes(NULL, "4,2", 6, "010010");
	assert_nodes(NULL, "8", 2, "");
	assert_nodes(NULL, "many", 2, "");
}

static void a_user_who_places_the_steps_is_left_to_it(void **state G_GNUC_UNUSED)
{
	assert_nodes("--nodelist=n1", "2(x3)", 2, "");
	assert_nodes("--nodel=n1", "2(x3)", 2, "");
	assert_nodes("-xn1", "2(x3)", 2, "");
	g_autofree char *words = place("--exact", "2(x3)", 1);
	assert_null(strstr(words, "--overlap"));
	assert_null(strstr(words, "--relative"));
}

static void only_options_that_would_break_the_channel_are_refused(void **state G_GNUC_UNUSED)
{
	static const char *const refused[] = { "-N2",         "-n 4",      "--nodes=2",  "--ntasks 2",
					       "--label",     "-ojob.log", "--pty",      "--chdir=/",
					       "batch",       "--",        "-",          "",
					       "--out=o.txt", "--lab",     "--inp none", "-vl",
					       "-Qojob.log" };
	static const char *const passed[] = {
		"--ntasks-per-node=1", "--nodelist=n1", "-pbatch", "--mem=1G",
		"--open-mode=append",  "-vv",           "-Jlabel", "--exclusive"
	};
	for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
		g_autofree char *said = place(refused[i], NULL, 1);
		assert_true(g_str_has_prefix(said, "error: --slurm-option: "));
	}
	for (size_t i = 0; i < G_N_ELEMENTS(passed); i++) {
		g_autofree char *said = place(passed[i], NULL, 1);
		assert_true(g_str_has_prefix(said, "--job-name") && strstr(said, passed[i]));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_users_option_beats_the_defaults_but_not_the_shape_of_the_job),
		cmocka_unit_test(steps_are_spread_over_an_allocation_by_its_cpus),
		cmocka_unit_test(a_user_who_places_the_steps_is_left_to_it),
		cmocka_unit_test(only_options_that_would_break_the_channel_are_refused),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
