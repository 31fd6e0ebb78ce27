#include "settings/help.h"
#include "settings/listing.h"
#include "settings/table.h"

#include "parsing.h"

static char *read_sample(void)
{
	char *text = NULL;
	assert_true(g_file_get_contents(SAMPLE_SETTINGS, &text, NULL, NULL));
	return text;
}

static void no_two_rows_share_a_spelling(void **state G_GNUC_UNUSED)
{
	for (const Option *option = option_table; option < option_table_end; option++) {
		assert_ptr_equal(option_find(option->name), option);
		if (option->letter)
			assert_ptr_equal(option_find_letter(option->letter), option);
	}
}

static void the_sample_file_shows_every_setting_at_its_default(void **state G_GNUC_UNUSED)
{
	g_autofree char *sample = read_sample();
	for (const Option *option = option_table; option < option_table_end; option++) {
		g_autofree char *key = option_key(option);
		g_autofree char *line =
			g_strdup_printf("\n#%s = %s\n", key, option->preset ? option->preset : "");
		if ((option->flags & SETTING) && !strstr(sample, line))
			fail_msg("partrun.ini lacks:%s", line);
	}
}

static void the_sample_file_changes_nothing_when_uncommented(void **state G_GNUC_UNUSED)
{
	g_autofree char *sample = read_sample();
	g_autoptr(GRegex) comment = g_regex_new("^#(?=[a-z[])", G_REGEX_MULTILINE, 0, NULL);
	g_autofree char *text = g_regex_replace_literal(comment, sample, -1, 0, "", 0, NULL);
	sandbox_write("s.ini", text);
	g_autoptr(Options) plain = parse("settings");
	g_autoptr(Options) sampled = parse("settings --settings s.ini --name nightly");
	g_autoptr(GPtrArray) expected = options_list(plain);
	g_autoptr(GPtrArray) actual = options_list(sampled);
	assert_true(actual->len > 0);
	for (guint i = 0; i < actual->len; i++) {
		const SettingValue *setting = actual->pdata[i];
		assert_string_equal(setting->value, ((SettingValue *)expected->pdata[i])->value);
		assert_true(g_str_has_prefix(setting->origin, "s.ini:"));
	}
}

static void assert_fits(const char *help)
{
	g_auto(GStrv) lines = g_strsplit(help, "\n", -1);
	for (char **line = lines; *line; line++)
		if (strlen(*line) > 80)
			fail_msg("too wide: %s", *line);
}

static void help_fits_80_columns_and_lists_what_the_verb_takes(void **state G_GNUC_UNUSED)
{
	g_autofree char *overview = help_overview();
	assert_fits(overview);
	for (Verb verb = 0; verb < VERB_COUNT; verb++) {
		g_autofree char *help = help_for_verb(verb);
		assert_fits(help);
		assert_non_null(strstr(overview, verb_name(verb)));
		assert_int_equal(strstr(help, "--grace T") != NULL,
				 option_is_for(option_find("grace"), verb));
	}
}

static void the_examples_in_help_are_valid(void **state G_GNUC_UNUSED)
{
	for (Verb verb = 0; verb < VERB_COUNT; verb++) {
		g_autoptr(Options) options =
			parse(strstr(verb_info(verb)->example, "partrun ") + strlen("partrun "));
		assert_int_equal(options->verb, verb);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		sandbox_test(no_two_rows_share_a_spelling),
		sandbox_test(the_sample_file_shows_every_setting_at_its_default),
		sandbox_test(the_sample_file_changes_nothing_when_uncommented),
		sandbox_test(help_fits_80_columns_and_lists_what_the_verb_takes),
		sandbox_test(the_examples_in_help_are_valid),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
