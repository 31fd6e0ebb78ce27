#include "executor/srun.h"

#include "executor/cause.h"
#include "executor/placement.h"
#include "executor/srun_options.h"
#include "executor/tether.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum {
	/* For srun to take its job out of the queue, which KILL would leave there. */
	CANCEL_GRACE_MS = 30000,
	/* For an idle keeper to leave, and srun after it. */
	LEAVING_US = 10 * G_TIME_SPAN_SECOND,
	/* For a node to notice the end of its lease, and for KILL to work. */
	MARGIN_MS = 2000,
	LONGEST_GREETING = 1024,
	MOST_WORDS = 1000,
};

struct Sruns {
	Loop *loop;
	Brood *brood;
	SlurmSetup setup;
	Placement *placement;
	char **environment;
	int running;
};

struct Srun {
	Sruns *all;
	const SrunEvents *events; /* NULL once it is let go */
	void *context;
	Tether *tether;
	Pipes *pipes;
	GString *line; /* of standard output, until the greeting has come */
	GString *words;
	char *tidy_words;
	bool is_told; /* why it is no use, by us */
	bool has_ended;
	Timer canceller;
};

Sruns *sruns_new(Loop *loop, Brood *brood, const SlurmSetup *setup)
{
	char **environment = srun_options_drop_variables(work_environment());
	Sruns *all = g_new(Sruns, 1);
	*all = (Sruns){ loop,        brood, *setup, placement_new(setup->options->slurm_options, environment),
			environment, 0 };
	return all;
}

void sruns_free(Sruns *all)
{
	while (all->running > 0)
		loop_turn(all->loop, NEVER);
	placement_free(all->placement);
	g_strfreev(all->environment);
	g_free(all);
}

int64_t sruns_doubt_us(const Sruns *all)
{
	const Options *options = all->setup.options;
	return (options->node_timeout_ms + options->grace_ms + MARGIN_MS) * G_TIME_SPAN_MILLISECOND;
}

static void note(Srun *srun, const char *bytes, size_t size)
{
	if (srun->is_told)
		return;
	g_string_append_len(srun->words, bytes, (gssize)size);
	if (srun->words->len > MOST_WORDS)
		g_string_erase(srun->words, 0, (gssize)(srun->words->len - MOST_WORDS));
}

const char *srun_words(Srun *srun)
{
	g_autofree char *text = g_utf8_make_valid(srun->words->str, (gssize)srun->words->len);
	g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
	GString *joined = g_string_new(NULL);
	for (char **line = lines; *line; line++)
		if (*g_strstrip(*line))
			g_string_append(g_string_append(joined, joined->len ? "; " : ""), *line);
	g_free(srun->tidy_words);
	return srun->tidy_words = g_string_free(joined, false);
}

static void cancel(void *context)
{
	const Srun *srun = context;
	tether_send(srun->tether, FRAME_STOP);
}

static void reject(Srun *srun, const char *why)
{
	g_string_printf(srun->words, "%s: %s", why, srun->line->str);
	srun->is_told = true;
	cancel(srun);
}

static void take_greeting(Srun *srun, const char *rest)
{
	g_auto(GStrv) fields = g_strsplit(rest, " ", 3);
	if (g_strv_length(fields) != 3 || strcmp(fields[0], PARTRUN_VERSION) != 0) {
		reject(srun, "the keeper on the node is not of version " PARTRUN_VERSION);
		return;
	}
	g_string_free(g_steal_pointer(&srun->line), true);
	g_string_truncate(srun->words, 0);
	/* From now on the end of input comes first: a signal to srun would kill the keeper before that could
	 * stop its task. If that fails the node is lost. On TERM srun would wait for it, whereas on KILL a
	 * helper of srun's own has the controller end the job. */
	int64_t linger_ms = sruns_doubt_us(srun->all) / G_TIME_SPAN_MILLISECOND;
	tether_set_manner(srun->tether, (FrameManner){ SIGKILL, CANCEL_GRACE_MS, linger_ms, true });
	srun->events->greeted(srun->context, g_intern_string(fields[2]), g_intern_string(fields[1]));
}

/* A site's task prolog may print before the keeper does. */
static void take_line(Srun *srun)
{
	const char *greeting = strstr(srun->line->str, KEEPER_GREETING);
	if (greeting == srun->line->str) {
		take_greeting(srun, greeting + strlen(KEEPER_GREETING));
		return;
	}
	if (greeting)
		reject(srun, "srun changes what the keeper sends, as it does with --label");
	g_string_append_c(srun->line, '\n');
	note(srun, srun->line->str, srun->line->len);
	g_string_truncate(srun->line, 0);
}

static void pass_on(const Srun *srun, const char *bytes, size_t size)
{
	g_autofree char *plain = g_malloc(size);
	for (size_t i = 0; i < size; i++)
		plain[i] = (char)(bytes[i] ^ NODE_MASK);
	srun->events->bytes(srun->context, plain, size);
}

static void take_bytes(void *context, int fd, const char *bytes, size_t size)
{
	Srun *srun = context;
	if (fd != STDOUT_FILENO) {
		note(srun, bytes, size);
		return;
	}
	for (; srun->events && srun->line && !srun->is_told && size > 0; bytes++, size--) {
		if (*bytes == '\n')
			take_line(srun);
		else if (srun->line->len < LONGEST_GREETING)
			g_string_append_c(srun->line, *bytes);
	}
	if (srun->events && !srun->line && size > 0)
		pass_on(srun, bytes, size);
}

static void srun_free(Srun *srun)
{
	loop_schedule(srun->all->loop, &srun->canceller, NEVER);
	tether_close(srun->tether);
	pipes_free(srun->pipes);
	if (srun->line)
		g_string_free(srun->line, true);
	g_string_free(srun->words, true);
	g_free(srun->tidy_words);
	srun->all->running--;
	g_free(srun);
}

/* Takes `how`, which stands for Slurm's words if there are none. */
static void end(Srun *srun, char *how)
{
	pipes_drain(srun->pipes, STDERR_FILENO);
	if (!*srun_words(srun))
		g_string_assign(srun->words, how);
	g_free(how);
	srun->has_ended = true;
	if (srun->events)
		srun->events->ended(srun->context);
	else
		srun_free(srun);
}

static char *describe_end(const char *who, int wait_status)
{
	g_autofree char *how = cause_of_exit(wait_status);
	return g_strconcat(who, " ", how, NULL);
}

static void take_exit(void *context, const FrameExit *exit)
{
	Srun *srun = context;
	if (exit->survivor)
		end(srun, cause_of_survival((int)exit->survivor, NULL));
	/* If srun was killed, a helper of its own is cancelling the job. */
	else if (exit->has_descendants)
		loop_schedule(srun->all->loop, &srun->canceller, loop_now(srun->all->loop) + LEAVING_US);
	else if (exit->start_errno)
		end(srun, cause_of_failed_start("srun", NULL, exit->start_errno));
	else
		end(srun, describe_end("srun", exit->wait_status));
}

static void take_loss(void *srun, int wait_status)
{
	end(srun, describe_end("the keeper of its srun", wait_status));
}

static void ignore_read(void *context G_GNUC_UNUSED)
{
}

static void write_command(Sruns *all, int thread, GString *words)
{
	const Options *options = all->setup.options;
	g_autofree char *job_name =
		g_strdup_printf("%s-%d", options->name ? options->name : "partrun", thread);
	g_string_append_len(words, "srun", sizeof "srun");
	placement_append(all->placement, job_name, words);
	g_string_append_printf(words, "%s%c%s%c%d%c%" PRId64 "%c%" PRIu64 "%c%" PRId64 "%c%s%c",
			       brood_program(all->brood), 0, PARTRUN_VERSION, 0, options->stop_signal, 0,
			       options->grace_ms, 0, all->setup.descriptor_limit, 0, options->node_timeout_ms,
			       0, all->setup.folder, 0);
}

Srun *srun_start(Sruns *all, int thread, const SrunEvents *events, void *context, GError **error)
{
	static const TetherEvents tether_events = { take_bytes, take_exit, take_loss };
	static const PipesEvents pipes_events = { take_bytes, ignore_read };
	Srun *srun = g_new(Srun, 1);
	*srun = (Srun){
		.all = all,
		.events = events,
		.context = context,
		.line = g_string_new(NULL),
		.words = g_string_new(NULL),
		.canceller = { .fire = cancel, .context = srun },
	};
	all->running++;
	srun->tether = tether_open_piped(all->loop, all->brood, all->environment, &tether_events,
					 &pipes_events, srun, &srun->pipes);
	if (!srun->tether) {
		error_set_errno(error, ERROR_SYSTEM, "cannot start %s for the srun of thread %d",
				brood_program(all->brood), thread);
		srun_free(srun);
		return NULL;
	}
	g_autoptr(GString) words = g_string_new(NULL);
	g_autoptr(GString) variables = g_string_new(NULL);
	write_command(all, thread, words);
	tether_set_manner(srun->tether, (FrameManner){ .stop_signal = SIGTERM, .grace_ms = CANCEL_GRACE_MS });
	tether_start(srun->tether, &(Command){ words, variables }, NULL, false);
	pipes_listen(srun->pipes, true, false);
	return srun;
}

void srun_send(Srun *srun, const char *bytes, size_t size)
{
	pipes_write(srun->pipes, bytes, size);
}

void srun_let_go(Srun *srun, bool is_heard)
{
	if (srun->has_ended) {
		srun_free(srun);
		return;
	}
	srun->events = NULL;
	pipes_end_input(srun->pipes);
	if (is_heard)
		loop_schedule(srun->all->loop, &srun->canceller, loop_now(srun->all->loop) + LEAVING_US);
	else
		cancel(srun);
}
