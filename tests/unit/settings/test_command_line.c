#include "base/cpus.h"

#include "parsing.h"

#include <signal.h>

static void defaults_hold_where_nothing_is_said(void **state G_GNUC_UNUSED)
{
	g_autoptr(Options) options = parse("each -- gzip -k --help");
	assert_int_equal(options->children, cpus_available());
	assert_int_equal(options->grace_ms, 5000);
	assert_int_equal(options->poll_interval_ms, 250);
	assert_int_equal(options->stop_signal, SIGTERM);
	assert_int_equal(options->log_limit, 256 * 1024);
	assert_int_equal(options->batch, 1);
	assert_true(options->placeholders);
	assert_false(options->keep_order || options->help || options->prolog || options->retry_on.given);
	assert_int_equal(g_strv_length(options->command), 3);
	assert_int_equal(options->dimensions->len, 1);
	assert_string_equal(g_array_index(options->dimensions, DimensionSpec, 0).name, "element");
}

static void every_spelling_of_an_option_means_the_same(void **state G_GNUC_UNUSED)
{
	const char *const lines[] = {
		"each -j4 -kq --timeout 90 --no-placeholders -- x",
		"each -kqj 4 --execution_timeout=1m30s --placeholders=no -- x",
		"each --threads=5 --keep-order --quiet --execution-timeout 1.5m --no_placeholders -- x",
	};
	for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
		g_autoptr(Options) options = parse(lines[i]);
		assert_int_equal(options->children, 4);
		assert_int_equal(options->execution_timeout_ms, 90000);
		assert_true(options->keep_order && options->quiet && !options->placeholders);
	}
}

static void with_one_thread_main_does_the_work(void **state G_GNUC_UNUSED)
{
	g_autoptr(Options) options = parse("run --threads 1 -- x");
	assert_int_equal(options->children, 0);
	assert_true(options->main_works);
	assert_refused("run --threads 1 --no-main-works -- x", "nobody");
}

static void values_are_read_by_their_type(void **state G_GNUC_UNUSED)
{
	g_autoptr(Options) options =
		parse("run --ok-exit 1,3,63-65 --stop-signal sigint --log-limit 2M --grace 0 "
		      "--keep '10 runs' --allocate block --join '' -p a=1 -p b= -- x");
	for (int code = -1; code < 700; code++)
		assert_int_equal(code_set_has(&options->ok_exit, code),
				 code == 1 || code == 3 || (code >= 63 && code <= 65));
	assert_int_equal(options->stop_signal, SIGINT);
	assert_int_equal(options->log_limit, 2 << 20);
	assert_int_equal(options->grace_ms, 0);
	assert_int_equal(options->keep.runs, 10);
	assert_int_equal(options->allocate, ALLOCATE_BLOCK);
	assert_string_equal(options->join, "");
	assert_int_equal(options->params->len, 2);
}

static void keeping_nothing_is_not_keeping_everything(void **state G_GNUC_UNUSED)
{
	g_autoptr(Options) options = parse("prune --keep 0s");
	assert_true(options->keep.age_ms > 0);
}

static void bad_values_name_the_option_and_the_cause(void **state G_GNUC_UNUSED)
{
	assert_refused("run -j 100001 -- x", "-j: \"100001\" is not a whole number from 1 to 100000");
	assert_refused("run --halt-after 99999999999999999999 -- x", "whole number");
	assert_refused("run --timeout 0 -- x", "write off");
	assert_refused("run --log-limit 99999999999G -- x", "not a size");
	assert_refused("run --ok-exit 3-1 -- x", "statuses");
	assert_refused("run --ok-exit 256 -- x", "up to 255");
	assert_refused("run --ok-exit 1, -- x", "statuses");
	assert_refused("run --allocate fair -- x", "round-robin, block");
	assert_refused("run -p year -- x", "NAME=VALUE");
	assert_refused("run --name a --once '' -- x", "empty");
	assert_refused("run --name 12 -- x", "id");
	assert_refused("run --name 'a\tb' -- x", "control");
	assert_refused("run --name '\xff' -- x", "UTF-8");
	assert_refused("run --prolog --quiet -- x", "needs a value");
	assert_refused("run --prolog a --prolog b -- x", "twice");
	assert_refused("run --grace", "needs a value");
	assert_refused("prune --keep 30", "30d");
	assert_refused("prune --keep 6M", "30d");
}

static void mistakes_and_habits_are_shown_the_way(void **state G_GNUC_UNUSED)
{
	assert_refused("stauts", "did you mean status?");
	assert_refused("-P4", "-j N");
	assert_refused("each --retires 2 -- x", "did you mean --retries?");
	assert_refused("each --persist -- x", "did you mean --persistent?");
	assert_refused("each -dry-run -- x", "did you mean --dry-run?");
	assert_refused("each gzip", "-- gzip");
	assert_refused("each -P 4 -- x", "-j N");
	assert_refused("each --jobs=4 -- x", "-j N");
	assert_refused("each -I{} -- x", "{} stands for");
	assert_refused("each -j 0 -- x", "one per CPU");
	assert_refused("each -j 200% -- x", "one per CPU");
	assert_refused("each -d '\\n' -- x", "-0");
	assert_refused("each echo ::: a b", "-e a,b,c");
	assert_refused("each -- echo ::: a b", "-e a,b,c");
	options_free(parse("each -- parallel echo ::: a b"));
}

static void an_option_that_would_be_ignored_is_refused(void **state G_GNUC_UNUSED)
{
	assert_refused("run -n 2 -- x", "option of: each");
	assert_refused("each --by a -- x", "option of: run");
	assert_refused("resume -j 2 7", "definition");
	assert_refused("run --json -- x", "--dry-run");
	assert_refused("each --weight w -- x", "longest-first");
	assert_refused("prune --keep 1d 7", "either");
}

static void options_that_exclude_or_need_each_other_are_refused(void **state G_GNUC_UNUSED)
{
	assert_refused("run", "nothing to run");
	assert_refused("run --shell a -- b", "not both");
	assert_refused("run -j 2 --threads 3 -- x", "--children cannot go with --threads");
	assert_refused("run --live --retries 1 -- x", "--live cannot go with --retries");
	assert_refused("each --tag --output-file f -- x", "--tag cannot");
	assert_refused("each --persistent -n 2 -- x", "--persistent cannot");
	assert_refused("run --once k -- x", "--name");
	assert_refused("run --allocate self -e a -- x", "no list");
	assert_refused("run --allocate balanced -- x", "--weight");
	options_free(parse("each --live --retries 0 --persistent -n 1 -- x"));
}

static void dimension_options_describe_the_dimension_before_them(void **state G_GNUC_UNUSED)
{
	g_autoptr(Options) options = parse(
		"run -d Region -f r.csv --where a=1 --where b=2 -d Month --range 1..3 --min-elements 0 -- x");
	assert_int_equal(options->dimensions->len, 2);
	const DimensionSpec *specs = &g_array_index(options->dimensions, DimensionSpec, 0);
	assert_string_equal(specs[0].file, "r.csv");
	assert_int_equal(specs[0].where->len, 2);
	assert_int_equal(specs[0].min_elements, -1);
	assert_string_equal(specs[1].name, "Month");
	assert_null(specs[1].file);
	assert_int_equal(specs[1].min_elements, 0);
}

static void no_dimension_reads_standard_input_by_mistake(void **state G_GNUC_UNUSED)
{
	assert_refused("run -f x -d Region -- x", "put -d Region first");
	assert_refused("run -0 -d Region -f x -- x", "put -d Region first");
	assert_refused("run -d A -d B -f - -- x", "both read standard input");
	assert_refused("run -e a -f x -- x", "second source");
	assert_refused("run -d a -e 1 -d A -e 2 -- x", "two dimensions");
	assert_refused("run --allocate balanced -- x", "needs --weight");
	assert_refused("run --allocate self --by g -- x", "there is no list");
	assert_refused("run -d A -e a -d a -e b -- x", "two dimensions");
}

static void each_verb_takes_its_own_operands(void **state G_GNUC_UNUSED)
{
	g_autoptr(Options) history = parse("history nightly --limit off");
	assert_string_equal(history->name, "nightly");
	assert_int_equal(history->limit, -1);
	g_autoptr(Options) logs = parse("logs --task 0 7");
	assert_int_equal(logs->task, 0);
	assert_int_equal(logs->thread, -1);
	g_autoptr(Options) wait = parse("wait 1 2 3");
	assert_int_equal(wait->operands->len, 3);
	assert_refused("status 1 2", "unexpected \"2\"");
	assert_refused("cancel", "needs a RUN");
}

static void notify_takes_its_words_as_they_are(void **state G_GNUC_UNUSED)
{
	g_setenv("PARTRUN_SETTINGS", "missing.ini", TRUE);
	g_autoptr(Options) options = parse("notify info --help -- -j");
	assert_false(options->help);
	assert_int_equal(options->operands->len, 4);
}

static void help_is_given_whatever_else_is_wrong(void **state G_GNUC_UNUSED)
{
	const char *const lines[] = { "run --help", "each --nonsense -h", "cancel --help", "notify --help" };
	for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
		g_autoptr(Options) options = parse(lines[i]);
		assert_true(options->help);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		sandbox_test(defaults_hold_where_nothing_is_said),
		sandbox_test(every_spelling_of_an_option_means_the_same),
		sandbox_test(with_one_thread_main_does_the_work),
		sandbox_test(values_are_read_by_their_type),
		sandbox_test(keeping_nothing_is_not_keeping_everything),
		sandbox_test(bad_values_name_the_option_and_the_cause),
		sandbox_test(mistakes_and_habits_are_shown_the_way),
		sandbox_test(an_option_that_would_be_ignored_is_refused),
		sandbox_test(options_that_exclude_or_need_each_other_are_refused),
		sandbox_test(dimension_options_describe_the_dimension_before_them),
		sandbox_test(no_dimension_reads_standard_input_by_mistake),
		sandbox_test(each_verb_takes_its_own_operands),
		sandbox_test(notify_takes_its_words_as_they_are),
		sandbox_test(help_is_given_whatever_else_is_wrong),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
