#include "parsing.h"

#define OWN_FILE ".config/partrun/partrun.ini"

static void assert_file_refused(const char *text, const char *cause)
{
	sandbox_write("s.ini", text);
	assert_refused("status --settings s.ini", cause);
}

/* NULL if the file is refused. */
static char *prolog_read_from(const char *written)
{
	g_autofree char *text = g_strdup_printf("[defaults]\nprolog = %s\n", written);
	sandbox_write("s.ini", text);
	g_autoptr(Options) options = try_parse("settings --settings s.ini", NULL);
	return options ? g_strdup(options->prolog) : NULL;
}

static void assert_prolog(const char *written, const char *expected)
{
	g_autofree char *prolog = prolog_read_from(written);
	if (g_strcmp0(prolog, expected) != 0)
		fail_msg("%s was read as %s", written, prolog ? prolog : "an error");
}

static void stronger_layers_override_weaker_ones(void **state G_GNUC_UNUSED)
{
	sandbox_write(OWN_FILE,
		      "[defaults]\nretries=1\ngrace=1\ndeadline=1\ntag=yes\n[run Été]\nhalt_after=7\n");
	sandbox_write("s.ini",
		      "[run éTÉ]\ngrace=3\n[defaults]\ngrace=2\nhalt_after=2\n[run other]\nretries=9\n");
	g_setenv("PARTRUN_SETTINGS", "s.ini", TRUE);
	g_autoptr(Options) options = parse("run --name ÉTÉ --deadline off --no-tag -- x");
	assert_int_equal(options->retries, 1);
	assert_int_equal(options->halt_after, 7);
	assert_false(options->tag || options->deadline_ms);
	assert_cited(options, "grace", "grace = 3, from s.ini:2");
	assert_cited(options, "deadline", "deadline = off, from the command line");
	assert_cited(options, "poll_interval", "poll_interval = 250ms, by default");
}

static void the_stronger_of_two_that_conflict_wins(void **state G_GNUC_UNUSED)
{
	sandbox_write(OWN_FILE,
		      "[defaults]\nthreads=1\nretries=2\ntag=yes\nallocate=self\n[run a]\noutput_file=f\n");
	g_autoptr(Options) options = parse("run --name a -j 3 --live -e a,b -- x");
	assert_int_equal(options->children, 3);
	assert_false(options->main_works || options->retries || options->output_file);
	assert_true(options->live && options->tag);
	assert_int_equal(options->allocate, ALLOCATE_ROUND_ROBIN);
	sandbox_write(OWN_FILE, "[defaults]\nchildren=2\nthreads=3\n");
	assert_refused("run -- x", "partrun.ini:2) cannot go with threads (");
	options_free(parse("run -j 1 -- x"));
}

static void keys_of_other_verbs_are_not_applied(void **state G_GNUC_UNUSED)
{
	sandbox_write(OWN_FILE, "[defaults]\nbatch=5\nallocate=balanced\n");
	g_autoptr(Options) options = parse("each -- x");
	assert_int_equal(options->batch, 5);
	assert_int_equal(options->allocate, ALLOCATE_ROUND_ROBIN);
}

static void each_name_has_its_own_keep(void **state G_GNUC_UNUSED)
{
	sandbox_write(OWN_FILE, "[defaults]\nkeep=1d\n[run audit]\nkeep=off\n");
	g_autoptr(Options) options = parse("prune");
	assert_int_equal(options_keep_for(options, NULL).age_ms, 86400000);
	assert_int_equal(options_keep_for(options, "Audit").age_ms, 0);
}

static void assert_state(const char *line, const char *ending)
{
	g_autoptr(Options) options = parse(line);
	assert_true(g_path_is_absolute(options->state));
	assert_true(g_str_has_suffix(options->state, ending));
}

static void the_state_is_an_absolute_path_from_the_strongest_place(void **state G_GNUC_UNUSED)
{
	assert_state("status", "/.local/state/partrun");
	g_setenv("XDG_STATE_HOME", "/xdg", TRUE);
	assert_state("status", "/xdg/partrun");
	sandbox_write("etc/s.ini", "[defaults]\nstate=beside\n");
	assert_state("status --settings etc/s.ini", "/etc/beside");
	g_setenv("PARTRUN_STATE", "variable", TRUE);
	assert_state("status --settings etc/s.ini", "/variable");
	assert_state("status --state typed", "/typed");
}

static void files_from_other_editors_read_the_same(void **state G_GNUC_UNUSED)
{
	sandbox_write("s.ini", "\xEF\xBB\xBF; C:\\jobs\\\r\n [ Defaults ] # all\r\n\r\n\tKeep-Order\t=\tYES "
			       "; why\r\nTimeout = \"2s\"");
	g_autoptr(Options) options = parse("run --settings s.ini -- x");
	assert_true(options->keep_order);
	assert_cited(options, "timeout", "execution_timeout = 2s, from s.ini:5");
	assert_true(g_file_set_contents("s.ini", "\xFF\xFE[\0x\0]\0", 8, NULL));
	assert_refused("status --settings s.ini", "s.ini:1: unknown section [x]");
}

static void errors_give_the_line_the_key_and_the_cause(void **state G_GNUC_UNUSED)
{
	assert_file_refused("[run other]\n\ngrace = 1 hr\n", "s.ini:3: grace: \"1 hr\" is not a duration");
	assert_file_refused("[defaults]\nstall_timout = 1\n",
			    "s.ini:2: stall_timout: unknown key (did you mean stall_timeout?)");
	assert_file_refused("[defaults]\ntimeout=1\n[DEFAULTS]\nexecution-timeout=2\n",
			    "already set for [defaults] at s.ini:2");
	assert_file_refused("grace = 1\n", "put [defaults] above");
	assert_file_refused("[defaults]\nshell = x\n", "not a setting");
	assert_file_refused("[defaults]\nonce = x\n", "only in [run NAME]");
	assert_file_refused("[run a]\nstate = x\n", "only in [defaults]");
	assert_file_refused("[defaults]\ngrace: 1\n", "s.ini:2: \"grace: 1\" is not KEY = VALUE");
	assert_file_refused("[defaults]\nok_exit = 1;2\n", "would be read as \"1\"");
	assert_file_refused("[defaults]\nprolog = \"\"\"a\nb\n", "s.ini:2: the opening");
	assert_file_refused("[defaults]\nprolog =\xC2\xA0x\n", "s.ini:2: the line has a no-break space");
	assert_file_refused("[]\n", "s.ini:1: ");
	assert_refused("status --settings missing.ini", "missing.ini: No such file");
	assert_refused("status --settings .", "Is a directory");
}

static void a_script_arrives_whole_or_is_refused(void **state G_GNUC_UNUSED)
{
	assert_prolog("echo \"$A\" 'b' c=d", "echo \"$A\" 'b' c=d");
	assert_prolog("'a; b # c' # comment", "a; b # c");
	assert_prolog("\"\"\"echo \"a;#\" '\\' \"b\"\"\"\"", "echo \"a;#\" '\\' \"b\"");
	assert_prolog("\"\"\"\n# one\n  two \\\n[three]\n\"\"\"", "# one\n  two \\\n[three]\n");
	const char *const unclear[] = { "a; b",      "a ; b", "echo \"a #b\"", "\"a\" \"b\"",
					"\"a\" ; b", "\"a",   "a \\\nb",       "" };
	for (size_t i = 0; i < G_N_ELEMENTS(unclear); i++)
		assert_prolog(unclear[i], NULL);
	g_autofree char *long_line = g_strnfill(5000, 'x');
	g_autofree char *fenced = g_strconcat("\"\"\"", long_line, "\"\"\"", NULL);
	assert_prolog(long_line, NULL);
	assert_prolog(fenced, long_line);
}

static void no_random_script_arrives_changed(void **state G_GNUC_UNUSED)
{
	static const char alphabet[] = "ab #;\"'\\=[]$";
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (int i = 0; i < 500; i++) {
		char script[] = "x.....";
		for (size_t at = 1; script[at]; at++)
			script[at] = alphabet[g_rand_int_range(random, 0, sizeof alphabet - 1)];
		g_autofree char *plain = prolog_read_from(g_strchomp(script));
		if (plain)
			assert_string_equal(plain, script);
		g_autofree char *fenced = g_strconcat("\"\"\"", script, "\"\"\"", NULL);
		if (!strstr(script, "\"\"\""))
			assert_prolog(fenced, script);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		sandbox_test(stronger_layers_override_weaker_ones),
		sandbox_test(the_stronger_of_two_that_conflict_wins),
		sandbox_test(keys_of_other_verbs_are_not_applied),
		sandbox_test(each_name_has_its_own_keep),
		sandbox_test(the_state_is_an_absolute_path_from_the_strongest_place),
		sandbox_test(files_from_other_editors_read_the_same),
		sandbox_test(errors_give_the_line_the_key_and_the_cause),
		sandbox_test(a_script_arrives_whole_or_is_refused),
		sandbox_test(no_random_script_arrives_changed),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
