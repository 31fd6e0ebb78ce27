#include "runner/stop.h"

#include "base/signals.h"
#include "runner/main_row.h"
#include "runner/phase.h"

#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

enum {
	/* `timeout` and a closing terminal each send their signal twice. */
	ECHO_US = 100000,
	READER_PATIENCE_US = 500000,
	OVERSLEPT_US = 250000,
	LEAST_GRACE_MS = 1000,
};

static int rank(Stop stop)
{
	return stop.exit_status               ? stop.exit_status + 2
	       : stop.reason == STOP_DEADLINE ? 2
					      : stop.reason != STOP_NONE;
}

static void check_readers(void *context)
{
	Runner *runner = context;
	output_drop_readers(runner->output, true);
	loop_schedule(runner->loop, &runner->reader_check, loop_now(runner->loop) + READER_PATIENCE_US);
}

static void note(Runner *runner, Stop stop, const char *cause)
{
	if (rank(stop) <= rank(runner->stop))
		return;
	runner->stop = stop;
	g_free(runner->stop_cause);
	runner->stop_cause = g_strdup(cause);
	main_row_say(runner, SEVERITY_ERROR, "%s", cause);
}

static void stop_run(Runner *runner, Stop stop, const char *cause)
{
	note(runner, stop, cause);
	store_lose_patience(runner->store);
	if (!runner->reader_check.link.data)
		loop_schedule(runner->loop, &runner->reader_check, 0);
	if (runner->phase)
		phase_stop(runner->phase);
}

static void stop_on_signal(Runner *runner, int signal, const char *cause)
{
	if (!runner->signal)
		runner->signal = signal;
	stop_run(runner, (Stop){ STOP_CANCELLED, EXIT_BY_SIGNAL + runner->signal }, cause);
}

static void read_signal(void *context, uint32_t events G_GNUC_UNUSED)
{
	Runner *runner = context;
	struct signalfd_siginfo received;
	if (read(runner->signals.fd, &received, sizeof received) != sizeof received)
		return;
	int signal = (int)received.ssi_signo;
	int64_t now = loop_now(runner->loop);
	bool again = runner->signalled_at != 0;
	if (again && signal != SIGINT && now < runner->signalled_at + ECHO_US)
		return;
	runner->signalled_at = now;
	stop_on_signal(runner, signal,
		       signal == SIGINT    ? "the run was stopped by signal INT"
		       : signal == SIGTERM ? "the run was stopped by signal TERM"
					   : "the run was stopped by signal HUP");
	if (!again)
		return;
	if (runner->phase)
		phase_hurry(runner->phase);
	output_drop_readers(runner->output, false);
}

static void pass_deadline(void *context)
{
	Runner *runner = context;
	if (runner->stop.reason != STOP_NONE && loop_now(runner->loop) < runner->deadline_at) {
		stop_run(runner, runner->stop, "");
		loop_schedule(runner->loop, &runner->deadline, runner->deadline_at);
		return;
	}
	/* Main was not scheduled for a while, and the tasks may have ended in good time. */
	if (loop_now(runner->loop) > runner->deadline_at + OVERSLEPT_US && !runner->has_overslept) {
		runner->has_overslept = true;
		loop_schedule(runner->loop, &runner->deadline, loop_now(runner->loop) + OVERSLEPT_US);
		return;
	}
	g_autofree char *setting = options_cite(runner->options, "deadline");
	g_autofree char *cause = g_strdup_printf("the run's deadline passed (%s)", setting);
	stop_run(runner, (Stop){ .reason = STOP_DEADLINE }, cause);
}

static sigset_t stopping_signals(void)
{
	sigset_t signals;
	sigemptyset(&signals);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	/* Under nohup a hang-up is meant to change nothing. */
	struct sigaction hang_up;
	if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN)
		sigaddset(&signals, SIGHUP);
	return signals;
}

bool stop_watch(Runner *runner, int64_t began_at, GError **error)
{
	sigset_t stopping = stopping_signals();
	/* The first two come as errors of the writes that cause them. */
	sigset_t blocked = stopping;
	sigaddset(&blocked, SIGPIPE);
	sigaddset(&blocked, SIGXFSZ);
	sigaddset(&blocked, SIGCHLD);
	pthread_sigmask(SIG_BLOCK, &blocked, NULL);

	int64_t deadline_ms = runner->options->deadline_ms;
	runner->deadline_at = deadline_ms ? began_at + deadline_ms * G_TIME_SPAN_MILLISECOND : NEVER;
	store_set_deadline(runner->store, runner->deadline_at);
	runner->deadline = (Timer){ .fire = pass_deadline, .context = runner };
	runner->reader_check = (Timer){ .fire = check_readers, .context = runner };
	runner->signals =
		(Watch){ signalfd(-1, &stopping, SFD_CLOEXEC | SFD_NONBLOCK), read_signal, runner, 0 };
	if (runner->signals.fd < 0)
		return error_set_errno(error, ERROR_SYSTEM, "cannot watch for signals");
	loop_watch(runner->loop, &runner->signals, EPOLLIN);
	loop_schedule(runner->loop, &runner->deadline, runner->deadline_at);
	return true;
}

void stop_unwatch(Runner *runner)
{
	loop_close(runner->loop, &runner->signals);
	loop_schedule(runner->loop, &runner->deadline, NEVER);
	loop_schedule(runner->loop, &runner->reader_check, NEVER);
}

void stop_expose(void)
{
	sigset_t stopping = stopping_signals();
	pthread_sigmask(SIG_UNBLOCK, &stopping, NULL);
}

void stop_catch_up(Runner *runner)
{
	read_signal(runner, 0);
	if (runner->stop.reason != STOP_NONE || g_get_monotonic_time() < runner->deadline_at)
		return;
	runner->has_overslept = true;
	pass_deadline(runner);
}

void stop_on_request(Runner *runner)
{
	stop_run(runner, (Stop){ .reason = STOP_CANCELLED }, "the run was cancelled");
}

void stop_on_closed_output(Runner *runner)
{
	stop_on_signal(runner, SIGPIPE, "the reader of standard output has gone");
}

void stop_on_error(Runner *runner, const GError *error)
{
	Stop stop = { STOP_ERROR, error->code };
	if (error->code == ERROR_SYSTEM) {
		stop_run(runner, stop, error->message);
		return;
	}
	note(runner, stop, error->message);
	if (runner->phase)
		phase_halt(runner->phase);
}

void stop_bound_phase(Runner *runner, bool is_cleanup)
{
	int64_t now = g_get_monotonic_time();
	bool overdue = now >= runner->deadline_at;
	bool stopped = runner->stop.reason != STOP_NONE && runner->stop.exit_status != ERROR_INPUT;
	int64_t grace_over = now + MAX(runner->options->grace_ms, LEAST_GRACE_MS) * G_TIME_SPAN_MILLISECOND;
	int64_t at = runner->deadline_at;
	if (stopped && overdue)
		at = grace_over;
	else if (stopped && is_cleanup)
		at = MIN(at, grace_over);
	loop_schedule(runner->loop, &runner->deadline, at);
}
