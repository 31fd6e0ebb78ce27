#include "fixture.h"

static const char *shell(Fixture *f, const char *script)
{
	f->options.command = NULL;
	f->options.shell = script;
	return fixture_command(f);
}

static void a_shell_script_has_its_elements_as_arguments(void **state)
{
	Fixture *f = *state;
	assert_string_equal(shell(f, "echo ${Region} {a,b}"),
			    "bash|-e|-o|pipefail|-c|echo ${Region} {a,b}|partrun|North");
	fixture_cross(f);
	assert_string_equal(shell(f, "-x"), "bash|-e|-o|pipefail|-c|--|-x|partrun|North|2026");
	f->options.verb = VERB_RUN;
	assert_string_equal(shell(f, "cat"), "bash|-e|-o|pipefail|-c|cat|partrun");
}

static void a_placeholder_in_a_script_is_refused_with_its_variable(void **state)
{
	Fixture *f = *state;
	fixture_parameters(f, WORDS("year=1"));
	assert_refused(shell(f, "gzip {}"), "\"$PARTRUN_ELEMENT\"");
	assert_refused(shell(f, "gzip {}"), "--no-placeholders");
	assert_refused(shell(f, "echo {thread}"), "$PARTRUN_THREAD_ID");
	assert_refused(shell(f, "echo {region}"), "$PARTRUN_FIELD_REGION");
	assert_refused(shell(f, "echo {year}"), "$PARTRUN_PARAM_YEAR");
	assert_refused(shell(f, "echo {env:TOKEN}"), "\"$TOKEN\"");
	assert_refused(shell(f, "echo {today}"), "-p 'DAY={today}'");
	f->options.verb = VERB_RUN;
	assert_refused(shell(f, "echo {elements}"), "$PARTRUN_SHARE_FILE");
	f->options.placeholders = false;
	assert_string_equal(shell(f, "xargs -I{} x {}"), "bash|-e|-o|pipefail|-c|xargs -I{} x {}|partrun");
}

static void scripts_are_found_in_any_interpreter_and_behind_wrappers(void **state)
{
	static const char *const commands[] = {
		"sh -c {}",
		"/bin/bash -lc {}",
		"dash -ce {}",
		"zsh -c -e -- {}",
		"bash --norc -eo pipefail -c {}",
		"env A=1 sudo -u x nice -n 5 timeout 3 ksh93 -c {}",
		"docker exec box sh -c {}",
		"su - x -c {}",
		"su --command={} x",
		"flock -w 3 lock -c {}",
		"python3.11 -u -W ignore -c {}",
		"python -cprint({})",
		"perl -MFile::Basename -lane {}",
		"perl -pi -e 1 -e {}",
		"node -pe {}",
		"node --eval {}",
		"ruby -e {}",
		"php -r {}",
		"env -S {}",
	};
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
		g_auto(GStrv) words = g_strsplit(commands[i], " ", -1);
		assert_refused(fixture_run(*state, words), "in a script");
	}
}

static void what_only_resembles_a_script_is_expanded(void **state)
{
	static const char *const commands[] = {
		"sh -c x _ {}",
		"bash job.sh -c {}",
		"python job.py -c {}",
		"python -m job -c {}",
		"gcc -c {}",
		"perl -MFile::Basename {}",
		"perl -e 1 {}",
		"grep bash -c {}",
		"flock lock gzip -c {}",
		"node -e function(){} {}",
	};
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
		g_auto(GStrv) words = g_strsplit(commands[i], " ", -1);
		const char *answer = fixture_run(*state, words);
		assert_true(g_str_has_prefix(answer, words[0]) && g_str_has_suffix(answer, "|North"));
	}
}

static void an_appended_element_never_becomes_the_script(void **state)
{
	assert_refused(fixture_run(*state, WORDS("sh", "-c")), "run as code");
	assert_refused(fixture_run(*state, WORDS("python3", "-c")), "run as code");
}

static void no_element_is_lost_in_dollar_zero(void **state)
{
	Fixture *f = *state;
	assert_string_equal(fixture_run(f, WORDS("sh", "-c", "x $1")), "sh|-c|x $1|partrun|North");
	assert_string_equal(fixture_run(f, WORDS("sh", "-c", "x $1", "_")), "sh|-c|x $1|_|North");
	assert_string_equal(fixture_run(f, WORDS("sh", "-c", "x $0")), "sh|-c|x $0|North|North");
	assert_string_equal(fixture_run(f, WORDS("python", "-c", "x")), "python|-c|x|North");
	fixture_cross(f);
	assert_string_equal(fixture_run(f, WORDS("sh", "-c", "x $0 $1")), "sh|-c|x $0 $1|North|2026");
	assert_string_equal(fixture_run(f, WORDS("sh", "-c", "awk '$0' $1")),
			    "sh|-c|awk '$0' $1|partrun|North|2026");
	assert_refused(fixture_run(f, WORDS("sh", "-c", "x $0 $1 $2")), "-c '...' _");
	f->options.batch = 2;
	assert_string_equal(fixture_run(f, WORDS("sh", "-c", "x \"$0\" \"$@\"")),
			    "sh|-c|x \"$0\" \"$@\"|North|2026");
	assert_string_equal(fixture_run(f, WORDS("sh", "-c", "x \"$@\"")),
			    "sh|-c|x \"$@\"|partrun|North|2026");
	assert_refused(fixture_run(f, WORDS("sh", "-c", "# it's\nx \"$0\"")), "-c '...' _");
}

static void a_step_has_the_variables_of_the_run_only(void **state)
{
	Fixture *f = *state;
	fixture_parameters(f, WORDS("day={today}", "file={}.csv"));
	assert_string_equal(fixture_step(f, "jq '{threads}'"),
			    "bash|-e|-o|pipefail|-c|jq '{threads}'|partrun");
	assert_string_equal(fixture_variable(f, "PARTRUN_TASK"), "0");
	assert_string_equal(fixture_variable(f, "PARTRUN_THREAD_ID"), "0");
	assert_string_equal(fixture_variable(f, "PARTRUN_ATTEMPT"), "2");
	assert_string_equal(fixture_variable(f, "PARTRUN_PARAMS"), "{\"day\":\"2024-03-01\"}");
	assert_null(fixture_variable(f, "PARTRUN_SHARE_INDEX"));
}

static void a_mistake_in_a_late_step_is_refused_at_the_start(void **state)
{
	Fixture *f = *state;
	f->options.epilog = "mv out out-{today}";
	assert_refused(fixture_command(f), "--epilog: {today}");
	assert_refused(fixture_step(f, "true"), "--epilog: {today}");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(a_shell_script_has_its_elements_as_arguments),
		TEST(a_placeholder_in_a_script_is_refused_with_its_variable),
		TEST(scripts_are_found_in_any_interpreter_and_behind_wrappers),
		TEST(what_only_resembles_a_script_is_expanded),
		TEST(an_appended_element_never_becomes_the_script),
		TEST(no_element_is_lost_in_dollar_zero),
		TEST(a_step_has_the_variables_of_the_run_only),
		TEST(a_mistake_in_a_late_step_is_refused_at_the_start),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
