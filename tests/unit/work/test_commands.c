#include "base/strlist.h"
#include "fixture.h"

#include <string.h>

static void placeholders_and_variables_agree(void **state)
{
	Fixture *f = *state;
	assert_string_equal(
		fixture_run(f, WORDS("x", "{dimension} {thread}/{threads} {share_index}/{share_count}", "{}",
				     "{REGION}", "{yesterday}..{today}")),
		"x|Region 2/4 1/3|North|North|2024-02-29..2024-03-01");
	const char *const expected[][2] = {
		{ "PARTRUN_DIMENSION", "Region" },
		{ "PARTRUN_THREAD_ID", "2" },
		{ "PARTRUN_THREAD_COUNT", "4" },
		{ "PARTRUN_SHARE_INDEX", "1" },
		{ "PARTRUN_SHARE_COUNT", "3" },
		{ "PARTRUN_ELEMENT", "North" },
		{ "PARTRUN_FIELD_REGION", "North" },
		{ "PARTRUN_RUN", "42" },
		{ "PARTRUN_TASK", "7" },
		{ "PARTRUN_ATTEMPT", "1" },
		{ "PARTRUN_STATE", "/state" },
		{ "PARTRUN_PARAMS", "{}" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
		assert_string_equal(fixture_variable(f, expected[i][0]), expected[i][1]);
	f->options.main_works = true;
	assert_string_equal(fixture_run(f, WORDS("x", "{share_index}/{share_count}/{threads}")),
			    "x|2/4/4|North");
}

static void an_element_can_be_taken_apart_as_a_path(void **state)
{
	Fixture *f = *state;
	char *const cases[][2] = {
		{ "a/b.tar.gz", "a/b.tar|b.tar.gz|a|b.tar" },
		{ "a.d/b", "a.d/b|b|a.d|b" },
		{ ".profile", ".profile|.profile|.|.profile" },
		{ "/a.c", "/a|a.c|/|a" },
		{ "a//b.d/", "a//b|b.d|a|b" },
		{ "/", "/|/|/|/" },
		{ "..", "..|..|.|.." },
		{ "", "||.|" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		fixture_records(f, 1, WORDS(cases[i][0]));
		assert_string_equal(fixture_run(f, WORDS("{.}", "{/}", "{//}", "{/.}")), cases[i][1]);
	}
}

static void other_braces_are_left_alone(void **state)
{
	Fixture *f = *state;
	assert_string_equal(fixture_run(f, WORDS("awk", "{print $1}", "${Region}", "{Thread}",
						 "{\"a\":\"{}\"}", "{{}}", "${}", "{")),
			    "awk|{print $1}|${Region}|{Thread}|{\"a\":\"North\"}|{North}|$North|{");
	f->options.placeholders = false;
	assert_string_equal(fixture_run(f, WORDS("sh", "-c", "{}", "{share}")), "sh|-c|{}|{share}|North");
}

static void attributes_are_fields(void **state)
{
	Fixture *f = *state;
	g_array_index(f->options.dimensions, DimensionSpec, 0).column = "Code";
	f->scope.fields = (const char *[]){ "Unit price", "", "Größe", "地域", "部門", "thread", NULL };
	fixture_records(f, 1, WORDS("N", "9.5", "unnamed", "L", "a", "b", "t"));
	assert_string_equal(
		fixture_run(f, WORDS("x", "{unit PRICE}", "{GRÖSSE}", "{部門}", "{THREAD}", "{code}")),
		"x|9.5|L|b|t|N");
	assert_string_equal(fixture_variable(f, "PARTRUN_FIELD_UNIT_PRICE"), "9.5");
	assert_string_equal(fixture_variable(f, "PARTRUN_FIELD_GR__E"), "L");
	assert_string_equal(fixture_variable(f, "PARTRUN_FIELD_CODE"), "N");
	assert_refused(fixture_run(f, WORDS("x", "{thread}")), "write {THREAD}");
	f->scope.fields = (const char *[]){ "a b", "A-B", NULL };
	assert_false(g_str_has_prefix(fixture_run(f, WORDS("x", "{a b}", "{A-B}")), "x|{"));
	assert_null(fixture_variable(f, "PARTRUN_FIELD_A_B"));
	f->scope.fields = (const char *[]){ "size", "SIZE", NULL };
	assert_refused(fixture_run(f, WORDS("x")), "PARTRUN_FIELD_SIZE");
}

static void a_tuple_is_appended_as_its_members(void **state)
{
	Fixture *f = *state;
	fixture_cross(f);
	assert_string_equal(fixture_command(f), "load|North|2026");
	assert_string_equal(fixture_variable(f, "PARTRUN_DIMENSION"), "Region\tYear");
	assert_string_equal(fixture_variable(f, "PARTRUN_ELEMENT"), "North\t2026");
	assert_string_equal(fixture_variable(f, "PARTRUN_FIELD_YEAR"), "2026");
	assert_string_equal(fixture_run(f, WORDS("x", "{year}")), "x|2026");
	assert_refused(fixture_run(f, WORDS("x", "{}")), "cross product");
}

static void a_batch_has_elements_but_no_element(void **state)
{
	Fixture *f = *state;
	f->options.batch = 3;
	f->scope.fields = (const char *[]){ "Size", NULL };
	fixture_records(f, 2, WORDS("a b", "1", "c", "2"));
	assert_string_equal(fixture_command(f), "load|a b|c");
	assert_null(fixture_variable(f, "PARTRUN_ELEMENT"));
	assert_string_equal(fixture_run(f, WORDS("cp", "{elements}", "to")), "cp|a b|c|to");
	assert_refused(fixture_run(f, WORDS("x", "{}")), "use {elements}");
	assert_refused(fixture_run(f, WORDS("x", "{Size}")), "use {elements}");
}

static void joined_elements_can_be_split_again(void **state)
{
	Fixture *f = *state;
	f->options.verb = VERB_RUN;
	fixture_records(f, 2, WORDS("a", "b"));
	assert_refused(fixture_run(f, WORDS("x", "in={elements}")), "needs --join");
	f->options.join = " + ";
	assert_string_equal(fixture_run(f, WORDS("x", "in={elements}", "{elements}")), "x|in=a + b|a + b");
	assert_refused(fixture_run(f, WORDS("x")), "nothing to join");
	fixture_records(f, 2, WORDS("a", "b + c"));
	assert_refused(fixture_run(f, WORDS("x", "{elements}")), "\"b + c\"");
	fixture_records(f, 2, WORDS("a +", "b"));
	assert_refused(fixture_run(f, WORDS("x", "{elements}")), "\"a +\"");
}

static void a_placeholder_without_a_value_is_refused_with_what_to_use(void **state)
{
	Fixture *f = *state;
	assert_refused(fixture_run(f, WORDS("x", "{share}")), "use {}");
	f->options.persistent = true;
	f->binding = (Binding){ .thread = 1 };
	assert_refused(fixture_run(f, WORDS("x", "{}")), "standard input");
	assert_string_equal(fixture_run(f, WORDS("x")), "x");
	f->options.persistent = false;
	f->options.verb = VERB_RUN;
	f->binding.share_file = "/shares/1";
	assert_string_equal(fixture_run(f, WORDS("x", "{share}")), "x|/shares/1");
	assert_string_equal(fixture_variable(f, "PARTRUN_SHARE_FILE"), "/shares/1");
	assert_refused(fixture_run(f, WORDS("x", "{}")), "use {share}");
	assert_refused(fixture_run(f, WORDS("x", "{Region}")), "use {share}");
	f->options.allocate = ALLOCATE_SELF;
	assert_refused(fixture_run(f, WORDS("x", "{share}")), "{share_index}");
	assert_refused(fixture_run(f, WORDS("x", "{elements}")), "{share_index}");
}

static bool exec_takes(const Command *command)
{
	g_autoptr(GPtrArray) words = g_ptr_array_new();
	const GString *arguments = command->arguments;
	for (char *at = arguments->str; at < arguments->str + arguments->len; at += strlen(at) + 1)
		g_ptr_array_add(words, at);
	g_ptr_array_add(words, NULL);
	return g_spawn_sync(NULL, (char **)words->pdata, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL,
			    NULL, NULL);
}

static void one_string_may_be_as_long_as_exec_allows(void **state)
{
	Fixture *f = *state;
	g_autofree char *text = g_strnfill(128 * 1024, 'x');
	f->scope.fields = (const char *[]){ "Notes", NULL };
	fixture_records(f, 1, WORDS("a", text));
	assert_refused(fixture_command(f), "PARTRUN_FIELD_NOTES is too long");
	f->options.verb = VERB_RUN;
	fixture_records(f, 1, WORDS(text, ""));
	assert_refused(fixture_run(f, WORDS("true", "{elements}")), "{share}");
	fixture_records(f, 1, WORDS(text + 1, ""));
	assert_true(g_str_has_prefix(fixture_run(f, WORDS("true", "{elements}")), "true|x"));
	assert_true(exec_takes(&f->command));
}

static void the_longest_command_that_is_accepted_can_be_run(void **state)
{
	Fixture *f = *state;
	f->options.verb = VERB_RUN;
	f->options.command = WORDS("true", "{elements}");
	size_t accepted = 1;
	size_t refused = 1000000;
	for (size_t i = 0; i < refused; i++)
		g_string_append_len(f->records, "North", sizeof "North");
	f->binding = (Binding){ .thread = 1, .records = f->records->str, .count = refused };
	assert_refused(fixture_command(f), "{share}");
	g_autoptr(Work) work = work_new(&f->scope, NULL);
	while (refused - accepted > 1) {
		f->binding.count = (accepted + refused) / 2;
		*(work_command(work, &f->binding, false, &f->command, NULL) ? &accepted : &refused) =
			f->binding.count;
	}
	f->binding.count = accepted;
	assert_true(work_command(work, &f->binding, false, &f->command, NULL));
	assert_true(exec_takes(&f->command));
	f->binding.count = accepted + 1000;
	assert_false(work_command(work, &f->binding, false, &f->command, NULL));
	assert_false(exec_takes(&f->command));
}

static void an_outer_task_leaves_no_variables(void **state)
{
	Fixture *f = *state;
	fixture_parameters(f, WORDS("a=1"));
	f->binding.share_file = "/shares/1";
	assert_string_equal(fixture_command(f), "load|North");
	const GString *variables = f->command.variables;
	strlist_foreach (variables, at) {
		g_autofree char *name = g_strndup(at, strcspn(at, "="));
		g_setenv(name, "stale", TRUE);
	}
	g_setenv("PARTRUN_NOTIFY", "stale", TRUE);
	g_setenv("PARTRUN_SETTINGS", "kept", TRUE);
	g_setenv("PARTRUN_RUNNER", "kept", TRUE);
	g_auto(GStrv) environment = work_environment();
	for (char **variable = environment; *variable; variable++)
		assert_false(g_str_has_suffix(*variable, "=stale"));
	assert_string_equal(g_environ_getenv(environment, "PARTRUN_SETTINGS"), "kept");
	assert_string_equal(g_environ_getenv(environment, "PARTRUN_RUNNER"), "kept");
}

static char *random_text(GRand *random)
{
	static const char *const parts[] = { "{}",       "{",          "}",          "{Note}",
					     "{thread}", "{env:PATH}", "{elements}", "$(touch canary)",
					     "'",        "\"",         "\\",         "\n",
					     " ",        "*",          "-n",         "../",
					     "%s" };
	GString *text = g_string_new(NULL);
	for (int left = g_rand_int_range(random, 0, 8); left > 0; left--) {
		if (g_rand_boolean(random))
			g_string_append(text, parts[g_rand_int_range(random, 0, G_N_ELEMENTS(parts))]);
		else
			g_string_append_c(text, (char)g_rand_int_range(random, 1, 256));
	}
	return g_string_free(text, FALSE);
}

static void assert_words(const Command *command, char *const *words)
{
	const char *at = command->arguments->str;
	for (; *words; words++, at += strlen(at) + 1)
		assert_string_equal(at, *words);
	assert_ptr_equal(at, command->arguments->str + command->arguments->len);
}

static void any_element_arrives_unchanged_and_is_never_expanded(void **state)
{
	Fixture *f = *state;
	f->scope.fields = (const char *[]){ "Note", NULL };
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (int round = 0; round < 2000; round++) {
		g_autofree char *element = random_text(random);
		g_autofree char *note = random_text(random);
		g_autofree char *both = g_strconcat("<", element, note, ">", NULL);
		fixture_records(f, 1, WORDS(element, note));
		fixture_run(f, WORDS("x", "{}", "<{}{Note}>", "{elements}"));
		assert_words(&f->command, WORDS("x", element, both, element));
		assert_string_equal(fixture_variable(f, "PARTRUN_ELEMENT"), element);
		assert_string_equal(fixture_variable(f, "PARTRUN_FIELD_NOTE"), note);
		fixture_run(f, WORDS("x"));
		assert_words(&f->command, WORDS("x", element));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(placeholders_and_variables_agree),
		TEST(an_element_can_be_taken_apart_as_a_path),
		TEST(other_braces_are_left_alone),
		TEST(attributes_are_fields),
		TEST(a_tuple_is_appended_as_its_members),
		TEST(a_batch_has_elements_but_no_element),
		TEST(joined_elements_can_be_split_again),
		TEST(a_placeholder_without_a_value_is_refused_with_what_to_use),
		TEST(one_string_may_be_as_long_as_exec_allows),
		TEST(the_longest_command_that_is_accepted_can_be_run),
		TEST(an_outer_task_leaves_no_variables),
		TEST(any_element_arrives_unchanged_and_is_never_expanded),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
