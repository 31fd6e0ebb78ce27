#include "executor/local.h"

#include "executor/cause.h"
#include "executor/tether.h"

#include <errno.h>
#include <unistd.h>

typedef struct {
	Link link;
	Loop *loop;
	Brood *brood;
	bool has_workers;
	const LinkEvents *events;
	void *context;

	Tether *tether;
	Pipes *pipes; /* while there is a worker */
	bool paused;
	bool attended;
	bool stopping;
} Local;

static void pass_bytes(void *context, int fd, const char *bytes, size_t size)
{
	const Local *local = context;
	local->events->bytes(local->context, fd, bytes, size);
}

static void pass_read(void *context)
{
	const Local *local = context;
	local->events->read(local->context);
}

static void pass_exit(void *context, const FrameExit *exit)
{
	const Local *local = context;
	local->events->exit(local->context, exit);
}

static void pass_loss(void *context, int wait_status)
{
	const Local *local = context;
	g_autofree char *end = cause_of_exit(wait_status);
	g_autofree char *how = g_strconcat("its keeper ", end, NULL);
	local->events->lost(local->context, how, true);
}

static bool summon(Link *link G_GNUC_UNUSED)
{
	return true;
}

static bool hire_keeper(Local *local)
{
	static const TetherEvents events = { pass_bytes, pass_exit, pass_loss };
	static const PipesEvents pipes_events = { pass_bytes, pass_read };
	local->tether = local->has_workers ? tether_open_piped(local->loop, local->brood, NULL, &events,
							       &pipes_events, local, &local->pipes)
					   : tether_open(local->loop, local->brood, &events, local);
	if (local->tether && local->paused)
		tether_send(local->tether, FRAME_PAUSE);
	return local->tether != NULL;
}

static char *start(Link *link, const Launch *launch)
{
	Local *local = (Local *)link;
	if (local->tether || hire_keeper(local)) {
		tether_start(local->tether, &launch->command, launch->input, launch->must_read_input);
		return NULL;
	}
	int cause = errno;
	char *why = cause_of_failed_start(brood_program(local->brood), NULL, cause);
	errno = cause;
	return why;
}

static void listen_to_worker(const Local *local)
{
	if (local->pipes)
		pipes_listen(local->pipes, local->attended && (!local->paused || local->stopping),
			     local->attended);
}

static void stop(Link *link, bool at_once)
{
	Local *local = (Local *)link;
	local->stopping = true;
	tether_send(local->tether, at_once ? FRAME_KILL : FRAME_STOP);
	listen_to_worker(local);
}

static void dismiss(Link *link)
{
	Local *local = (Local *)link;
	g_clear_pointer(&local->tether, tether_close);
	g_clear_pointer(&local->pipes, pipes_free);
	local->stopping = false;
}

/* A keeper is given a worker's descriptors only as it starts. */
static void finish(Link *link, bool park)
{
	Local *local = (Local *)link;
	local->stopping = false;
	if (park)
		tether_send(local->tether, FRAME_PARK);
	if (park || local->pipes)
		dismiss(link);
}

static void set_paused(Link *link, bool paused)
{
	Local *local = (Local *)link;
	local->paused = paused;
	listen_to_worker(local);
	if (local->tether && !local->pipes)
		tether_send(local->tether, paused ? FRAME_PAUSE : FRAME_RESUME);
}

static void attend(Link *link, bool attended)
{
	Local *local = (Local *)link;
	local->attended = attended;
	listen_to_worker(local);
}

static void write_input(Link *link, const char *bytes, size_t size)
{
	pipes_write(((Local *)link)->pipes, bytes, size);
}

static void end_input(Link *link)
{
	const Local *local = (const Local *)link;
	if (local->pipes)
		pipes_end_input(local->pipes);
	else
		tether_send(local->tether, FRAME_INPUT_END);
}

static size_t unread(const Link *link)
{
	const Local *local = (const Local *)link;
	return local->pipes ? pipes_unread(local->pipes) : 0;
}

static void drain(Link *link, int last_fd)
{
	pipes_drain(((Local *)link)->pipes, last_fd);
}

static bool is_held(const Link *link)
{
	return pipes_are_held(((const Local *)link)->pipes);
}

static const char *remark(const Link *link G_GNUC_UNUSED)
{
	return NULL;
}

static void free_link(Link *link)
{
	dismiss(link);
	g_free(link);
}

Link *local_link_new(Loop *loop, Brood *brood, bool has_workers, const LinkEvents *events, void *context)
{
	static const LinkKind kind = { summon,    start,  stop,  finish,  set_paused, attend,  write_input,
				       end_input, unread, drain, is_held, remark,     dismiss, free_link };
	Local *local = g_new(Local, 1);
	*local = (Local){ .link.kind = &kind,
			  .loop = loop,
			  .brood = brood,
			  .has_workers = has_workers,
			  .events = events,
			  .context = context };
	return &local->link;
}
