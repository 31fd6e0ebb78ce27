#include "verbs.h"

#include "background/dispatcher.h"
#include "settings/help.h"
#include "settings/verb.h"

#include <stdio.h>
#include <unistd.h>

static int (*const verbs[VERB_COUNT])(Options *, GError **) = {
	[VERB_RUN] = verb_run,           [VERB_EACH] = verb_run,          [VERB_PIPE] = verb_run,
	[VERB_HTTP] = verb_run,          [VERB_FLOW] = verb_run,          [VERB_SUBMIT] = verb_run,
	[VERB_REPORT] = verb_report,     [VERB_NOTIFY] = verb_notify,     [VERB_STATUS] = verb_status,
	[VERB_RESPONSE] = verb_response, [VERB_LOGS] = verb_logs,         [VERB_WAIT] = verb_wait,
	[VERB_CANCEL] = verb_cancel,     [VERB_RESUME] = verb_run,        [VERB_HISTORY] = verb_history,
	[VERB_PRUNE] = verb_prune,       [VERB_SETTINGS] = verb_settings,
};

static int print_help(char *text, FILE *stream)
{
	fputs(text, stream);
	g_free(text);
	return stream == stdout ? EXIT_SUCCESS : ERROR_INPUT;
}

static int run_dispatcher(const char *state, GError **error)
{
	g_autoptr(Store) store = chdir("/") == 0 ? store_open_existing(state, error) : NULL;
	return store && dispatcher_serve(store, error) ? EXIT_SUCCESS : ERROR_SYSTEM;
}

static int dispatch(char **words, GError **error)
{
	if (!words[0])
		return print_help(help_overview(), stderr);
	if (g_str_equal(words[0], "--version")) {
		puts("partrun " PARTRUN_VERSION);
		return EXIT_SUCCESS;
	}
	if (g_str_equal(words[0], DISPATCHER_WORD) && words[1])
		return run_dispatcher(words[1], error);
	if (g_str_equal(words[0], JOB_WORD) && words[1] && words[2])
		return run_job(words[1], words[2], error);
	bool asks_for_help = g_strv_contains((const char *const[]){ "--help", "-h", "help", NULL }, words[0]);
	if (asks_for_help && !words[1])
		return print_help(help_overview(), stdout);

	Verb verb;
	if (!verb_from_name(words[asks_for_help], &verb, error))
		return ERROR_INPUT;
	g_autoptr(Options) options = asks_for_help ? NULL : options_parse(verb, words + 1, error);
	if (asks_for_help || (options && options->help))
		return print_help(help_for_verb(verb), stdout);
	return options ? verbs[verb](options, error) : ERROR_INPUT;
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
	g_autoptr(GError) error = NULL;
	int status = dispatch(argv + 1, &error);
	if (!error && (fflush(stdout) != 0 || ferror(stdout)))
		error_set_errno(&error, ERROR_SYSTEM, "cannot write to standard output");
	if (!error)
		return status;
	print_error(error);
	return error->code;
}
