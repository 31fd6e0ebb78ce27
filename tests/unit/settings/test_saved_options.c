#include "parsing.h"

static Options *restore(GBytes *saved, const char *resume_line, GError **error)
{
	g_autoptr(Options) resume = parse(resume_line);
	return options_restore(VERB_EACH, saved, resume, error);
}

static GBytes *save(const char *line)
{
	g_autoptr(Options) options = parse(line);
	return options_save(options);
}

static void a_restored_run_is_the_same_run(void **state G_GNUC_UNUSED)
{
	g_autoptr(GBytes) saved =
		save("each --threads 1 -d A -e a --where x=1 -d B -f b -p k=v --join '' -- 'c\xff' '' --");
	g_autoptr(Options) options = restore(saved, "resume 1", NULL);
	assert_string_equal(options->command[0], "c\xff");
	assert_int_equal(g_strv_length(options->command), 3);
	assert_int_equal(options->children, 0);
	assert_string_equal(options->params->pdata[0], "k=v");
	assert_string_equal(g_array_index(options->dimensions, DimensionSpec, 1).file, "b");
	g_autoptr(GBytes) again = options_save(options);
	assert_true(g_bytes_equal(saved, again));
}

static void only_the_command_line_of_a_resume_overrides(void **state G_GNUC_UNUSED)
{
	sandbox_write("s.ini", "[defaults]\ngrace=1s\nlive=yes\n");
	g_autoptr(GBytes) saved = save("each --settings s.ini --state /old --timeout 1 -- x");
	sandbox_write("s.ini", "[defaults]\ngrace=2s\n");
	g_autoptr(Options) options =
		restore(saved, "resume --settings s.ini --state /new --timeout off --retries 1 7", NULL);
	assert_cited(options, "grace", "grace = 1s, from s.ini:2");
	assert_int_equal(options->execution_timeout_ms, 0);
	assert_int_equal(options->retries, 1);
	assert_false(options->live);
	assert_string_equal(options->state, "/new");
}

static void the_number_of_cpus_is_saved_not_asked_again(void **state G_GNUC_UNUSED)
{
	g_autoptr(GBytes) saved = save("each -- x");
	static const char key[] = "\0children";
	const char *entry = memmem(g_bytes_get_data(saved, NULL), g_bytes_get_size(saved), key, sizeof key);
	assert_true(entry && g_ascii_isdigit(entry[sizeof key]));
}

static void the_first_saved_form_stays_readable_and_damage_is_refused(void **state G_GNUC_UNUSED)
{
	static const char form[] = "partrun options 1\0children\0"
				   "37\0default\0shell\0true\0command line";
	for (size_t size = 0; size < sizeof form; size++) {
		g_autoptr(GBytes) cut = g_bytes_new(form, size);
		assert_null(restore(cut, "resume 1", NULL));
	}
	g_autoptr(GBytes) saved = g_bytes_new_static(form, sizeof form);
	g_autoptr(Options) options = restore(saved, "resume 1", NULL);
	assert_int_equal(options->children, 37);
	assert_string_equal(options->shell, "true");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		sandbox_test(a_restored_run_is_the_same_run),
		sandbox_test(only_the_command_line_of_a_resume_overrides),
		sandbox_test(the_number_of_cpus_is_saved_not_asked_again),
		sandbox_test(the_first_saved_form_stays_readable_and_damage_is_refused),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
