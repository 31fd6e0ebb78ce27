#include "fixture.h"

static const char *path_for(Fixture *f, const char *template, char *element)
{
	fixture_records(f, 1, WORDS(element));
	return fixture_output_path(f, template);
}

static void a_value_may_name_a_folder_below(void **state)
{
	assert_string_equal(path_for(*state, "out/{}.csv", "a/b"), "out/a/b.csv");
	assert_string_equal(path_for(*state, "../out/{.}.csv", "./a..b/c.d"), "../out/./a..b/c.csv");
	assert_string_equal(path_for(*state, "/out/{/}", "/etc/x"), "/out/x");
	assert_string_equal(path_for(*state, "out/{}.csv", ".."), "out/...csv");
}

static void a_value_cannot_lead_out_of_the_folder(void **state)
{
	char *const cases[][2] = {
		{ "out/{}", "../x" }, { "out/{}", "a/../../x" }, { "out/{}/x", ".." }, { "out/{}{}/x", "." },
		{ "out/.{}/x", "." }, { "out/.{}./x", "" },      { "out/..{}", "/x" }, { "out/{}/../x", "." },
		{ "{}.gz", "../x" },  { "/{}.gz", "/a/../x" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		assert_refused(path_for(*state, cases[i][0], cases[i][1]), "leads out");
	assert_refused(path_for(*state, "out/{}", "/etc/x"), "absolute path");
	assert_refused(path_for(*state, "{}/x", ""), "outside the current folder");
	assert_refused(path_for(*state, "out/{}", "a/"), "names no file");
	fixture_parameters(*state, WORDS("file={}"));
	assert_refused(path_for(*state, "out/{file}", "../x"), "leads out");
}

static void an_absolute_element_stays_in_the_current_folder_unless_the_template_is_rooted(void **state)
{
	g_autofree char *here = g_get_current_dir();
	g_autofree char *inside = g_strconcat(here, "/a/b", NULL);
	g_autofree char *beside = g_strconcat(here, "-other/b", NULL);
	assert_string_equal(path_for(*state, "{}", inside), inside);
	assert_refused(path_for(*state, "{}", beside), "begin the template with /");
	assert_string_equal(path_for(*state, "/{.}.out", "/data/a.log"), "/data/a.out");
}

static void unknown_braces_are_a_typo(void **state)
{
	Fixture *f = *state;
	assert_refused(fixture_output_path(f, "out/{Regoin}-{}.csv"), "--output-file: \"{Regoin}\"");
	assert_refused(fixture_output_path(f, "out/{Region.csv"), "\"{Region.csv\"");
	f->options.placeholders = false;
	assert_string_equal(fixture_output_path(f, "out/{Regoin}"), "out/{Regoin}");
}

static void a_persistent_worker_still_has_a_file_for_each_element(void **state)
{
	Fixture *f = *state;
	f->options.persistent = true;
	assert_string_equal(fixture_output_path(f, "{}.csv"), "North.csv");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(a_value_may_name_a_folder_below),
		TEST(a_value_cannot_lead_out_of_the_folder),
		TEST(an_absolute_element_stays_in_the_current_folder_unless_the_template_is_rooted),
		TEST(unknown_braces_are_a_typo),
		TEST(a_persistent_worker_still_has_a_file_for_each_element),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
