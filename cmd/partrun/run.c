#include "verbs.h"

#include "base/signals.h"
#include "present/plan.h"
#include "runner/runner.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <unistd.h>

enum {
	/* After a signal, how long the last words may wait for a reader. */
	LAST_WORDS_MS = 1000,
};

static volatile sig_atomic_t last_signal;

static void give_up_waiting(int signal G_GNUC_UNUSED)
{
	static const char message[] =
		"partrun: the deadline passed while the run waited for its name or its list\n";
	ssize_t written G_GNUC_UNUSED = write(STDERR_FILENO, message, sizeof message - 1);
	_exit(TIMEOUT_EXIT_CODE);
}

/* So that a shell's loop sees how it ended, and stops too. */
static void die_by_last_signal(int alarm G_GNUC_UNUSED)
{
	signal(last_signal, SIG_DFL);
	signals_mask_one(SIG_UNBLOCK, last_signal);
	raise(last_signal);
}

/* With 0 there is none. */
static void set_alarm(int64_t ms, void (*handler)(int))
{
	signal(SIGALRM, handler);
	signals_mask_one(SIG_UNBLOCK, SIGALRM);
	setitimer(ITIMER_REAL, &(struct itimerval){ .it_value = { ms / 1000, ms % 1000 * 1000 } }, NULL);
}

static void limit_wait(int64_t ms)
{
	if (ms)
		set_alarm(ms, give_up_waiting);
}

/* Nothing is stored or running yet, so there is nothing to stop but the wait. */
static Runner *prepare_in_time(Options *options, GError **error)
{
	limit_wait(options->deadline_ms);
	Runner *runner = options->verb == VERB_RESUME ? runner_prepare_resume(options, limit_wait, error)
						      : runner_prepare(options, error);
	if (!runner || runner_options(runner)->deadline_ms || options->deadline_ms)
		set_alarm(0, SIG_IGN);
	return runner;
}

/* Frees the runner. */
static int execute(Runner *runner, int64_t began_at)
{
	bool quiet = runner_options(runner)->quiet;
	Conclusion conclusion = runner_execute(runner, began_at);
	g_autoptr(json_t) response = conclusion.response;
	g_autoptr(GError) failure = conclusion.error;
	runner_free(runner);

	last_signal = conclusion.signal;
	if (last_signal)
		set_alarm(LAST_WORDS_MS, die_by_last_signal);
	if (conclusion.can_speak && last_signal != SIGPIPE) {
		if (failure)
			print_error(failure);
		if (response)
			print_response_if_due(response, quiet);
	}
	if (last_signal)
		die_by_last_signal(0);
	return failure ? failure->code : (int)json_number_at(response, "exit_status");
}

static int rehearse(Options *options, int64_t began_at, GError **error)
{
	g_autoptr(Runner) runner = prepare_in_time(options, error);
	Plan *plan = runner ? runner_rehearse(runner, began_at, error) : NULL;
	return plan && present_plan(plan, options->json, error) ? EXIT_SUCCESS : ERROR_INPUT;
}

static int run_detached(Options *options, int64_t began_at, GError **error)
{
	int64_t id = 0;
	int status = EXIT_SUCCESS;
	Detachment *detachment = detach_fork(&id, &status, error);
	if (id)
		printf(options->json ? "{\"run\": %" PRId64 "}\n" : "%" PRId64 "\n", id);
	if (!detachment)
		return status;
	g_autoptr(Runner) runner = prepare_in_time(options, error);
	if (!runner)
		detach_free(detachment);
	else if (runner_detach(runner, detachment, error))
		return execute(g_steal_pointer(&runner), began_at);
	return EXIT_SUCCESS;
}

int verb_run(Options *options, GError **error)
{
	int64_t began_at = g_get_monotonic_time();
	if (options->dry_run)
		return rehearse(options, began_at, error);
	if (options->detach || options->verb == VERB_SUBMIT)
		return run_detached(options, began_at, error);
	Runner *runner = prepare_in_time(options, error);
	return runner ? execute(runner, began_at) : ERROR_INPUT;
}

int run_job(const char *state, const char *id, GError **error)
{
	g_autoptr(Options) options = options_plain(VERB_RESUME, state);
	Runner *runner = runner_prepare_job(options, g_ascii_strtoll(id, NULL, 10), error);
	return runner ? execute(runner, g_get_monotonic_time()) : EXIT_SUCCESS;
}
