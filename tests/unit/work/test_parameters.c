#include "fixture.h"

static void json_members_keep_their_type_and_their_digits(void **state)
{
	Fixture *f = *state;
	f->options.params_json =
		" {\"id\": 12345678901234567890123,\n \"rate\": 0.10, \"é\\\"\": \"a \\\\\", \"s\": "
		"\"\\u00e9 {}\",\n \"list\": [1E2, {\"a b\": null}], \"on\": true, \"n\": -0} ";
	assert_string_equal(fixture_run(f, WORDS("x", "{ID}", "{rate}", "{s}", "{list}", "{on}", "{n}")),
			    "x|12345678901234567890123|0.10|é {}|[1E2,{\"a b\":null}]|true|-0|North");
	assert_string_equal(fixture_variable(f, "PARTRUN_PARAM_RATE"), "0.10");
	assert_string_equal(
		fixture_variable(f, "PARTRUN_PARAMS"),
		"{\"id\":12345678901234567890123,\"rate\":0.10,\"é\\\"\":\"a \\\\\",\"s\":\"\\u00e9 "
		"{}\",\"list\":[1E2,{\"a b\":null}],\"on\":true,\"n\":-0}");
}

static void bad_json_is_refused_with_its_place(void **state)
{
	Fixture *f = *state;
	const char *const cases[][2] = {
		{ "{\"a\": 1,\n \"b\": }", "--params: line 2, column 7" },
		{ "[1]", "must be an object" },
		{ "", "line 1" },
		{ "{\"a\":1,\"a\":2}", "duplicate" },
		{ "{\"a\":\"\\u0000\"}", "cannot be passed" },
		{ "{\"a\":1,\"A\":2}", "PARTRUN_PARAM_A" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		f->options.params_json = cases[i][0];
		assert_refused(fixture_command(f), cases[i][1]);
	}
}

static void an_assignment_overrides_a_member(void **state)
{
	Fixture *f = *state;
	f->options.params_json = "{\"Year\": 1, \"b\": 2}";
	fixture_parameters(f, WORDS("year=a=\"{b}\""));
	assert_string_equal(fixture_run(f, WORDS("x", "{year}")), "x|a=\"2\"|North");
	assert_string_equal(fixture_variable(f, "PARTRUN_PARAMS"), "{\"b\":2,\"Year\":\"a=\\\"2\\\"\"}");
}

static void a_value_follows_the_element_and_is_expanded_once(void **state)
{
	Fixture *f = *state;
	fixture_parameters(f, WORDS("file={}.csv", "region={}"));
	fixture_records(f, 1, WORDS("{file}\n"));
	assert_string_equal(fixture_run(f, WORDS("x", "{file}")), "x|{file}\n.csv");
	assert_string_equal(fixture_variable(f, "PARTRUN_PARAMS"),
			    "{\"file\":\"{file}\\n.csv\",\"region\":\"{file}\\n\"}");
	fixture_records(f, 1, WORDS("caf\xe9"));
	assert_refused(fixture_run(f, WORDS("x")), "parameter \"file\": its value is not UTF-8");
}

static void names_that_cannot_be_told_apart_are_refused(void **state)
{
	Fixture *f = *state;
	char *const cases[][3] = {
		{ "a-b=1", "a_b=2", "PARTRUN_PARAM_A_B" },
		{ "a=1", "a=2", "already set" },
		{ "a=1", "Today=2", "built-in" },
		{ "a=1", "region=2", "a dimension or a column" },
		{ "a={b}", "b={a}", "before it" },
		{ "a=1", "b", "NAME=VALUE" },
		{ "a=1", "=2", "empty" },
		{ "a=1", "b={elements}", "--join" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		fixture_parameters(f, WORDS(cases[i][0], cases[i][1]));
		assert_refused(fixture_command(f), cases[i][2]);
	}
}

static void a_secret_reaches_only_the_task(void **state)
{
	Fixture *f = *state;
	g_unsetenv("TOKEN");
	fixture_parameters(f, WORDS("auth={env:TOKEN}"));
	f->options.command = WORDS("x", "{env:TOKEN}", "{auth}");
	assert_null(work_new(&f->scope, NULL));
	assert_refused(fixture_command(f), "TOKEN is not set");
	g_autofree char *before = work_fingerprint(&f->scope, "/here");
	g_setenv("TOKEN", "s3{}", TRUE);
	g_autofree char *after = work_fingerprint(&f->scope, "/here");
	assert_string_equal(before, after);
	assert_string_equal(fixture_command(f), "x|s3{}|s3{}|North");
	f->for_display = true;
	assert_string_equal(fixture_command(f), "x|{env:TOKEN}|{env:TOKEN}|North");
	assert_string_equal(fixture_variable(f, "PARTRUN_PARAMS"), "{\"auth\":\"{env:TOKEN}\"}");
	assert_refused(fixture_key(f, "{env:TOKEN}"), "secret");
	assert_refused(fixture_key(f, "{auth}"), "secret");
	assert_refused(fixture_output_path(f, "{auth}"), "secret");
}

static void a_key_holds_only_what_the_whole_run_shares(void **state)
{
	Fixture *f = *state;
	fixture_parameters(f, WORDS("day={yesterday}", "file={}"));
	assert_string_equal(fixture_key(f, "{dimension}/{day}"), "Region/2024-02-29");
	assert_refused(fixture_key(f, "{}"), "task to task");
	assert_refused(fixture_key(f, "{thread}"), "task to task");
	assert_refused(fixture_key(f, "{file}"), "task to task");
	assert_refused(fixture_key(f, "{todya}"), "--once: \"{todya}\"");
}

static bool changes_fingerprint(Fixture *f, char **fingerprint)
{
	g_autofree char *before = *fingerprint;
	*fingerprint = work_fingerprint(&f->scope, "/here");
	return g_strcmp0(before, *fingerprint) != 0;
}

static void only_other_work_has_another_fingerprint(void **state)
{
	Fixture *f = *state;
	f->options.command = WORDS("a", "b");
	fixture_parameters(f, WORDS("x=1", "y=2"));
	g_autofree char *fingerprint = work_fingerprint(&f->scope, "/here");
	fixture_parameters(f, WORDS("y=2", "x=1"));
	f->options.children = 9;
	assert_false(changes_fingerprint(f, &fingerprint));
	f->options.command = WORDS("ab");
	assert_true(changes_fingerprint(f, &fingerprint));
	fixture_parameters(f, WORDS("y=2", "x=3"));
	assert_true(changes_fingerprint(f, &fingerprint));
	f->options.params_json = "{\"z\":1}";
	assert_true(changes_fingerprint(f, &fingerprint));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(json_members_keep_their_type_and_their_digits),
		TEST(bad_json_is_refused_with_its_place),
		TEST(an_assignment_overrides_a_member),
		TEST(a_value_follows_the_element_and_is_expanded_once),
		TEST(names_that_cannot_be_told_apart_are_refused),
		TEST(a_secret_reaches_only_the_task),
		TEST(a_key_holds_only_what_the_whole_run_shares),
		TEST(only_other_work_has_another_fingerprint),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
