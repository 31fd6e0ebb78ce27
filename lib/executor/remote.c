#include "executor/remote.h"

#include "executor/pump.h"

#include <errno.h>

enum {
	INPUT_WINDOW = 8 * INPUT_RECEIPT_SIZE,
	MOST_HELD = 256 * 1024,
};

/* What lasts as long as one keeper. */
typedef struct {
	FrameType flow;
	int parkings; /* that it has yet to confirm; until then what comes is of a forgotten process */
	uint64_t input_sent;
	uint64_t input_taken;
} Keeper;

/* What lasts from `start` to `finish`. */
typedef struct {
	Pump *pump;
	uint64_t input_sent;
	uint64_t input_read;
	GString *held[TASK_FDS];
	size_t held_size;
} Process;

typedef struct {
	Link link;
	Loop *loop;
	Station *station;
	bool has_workers;
	const LinkEvents *events;
	void *context;
	bool paused;
	bool attended;
	bool is_just_free; /* its task ended with what was last heard */
	Keeper keeper;
	Process process;
} Remote;

static void send_frame(const Remote *remote, FrameType type, const char *payload, size_t size)
{
	frames_append(station_frames(remote->station), type, payload, size);
	station_send(remote->station);
}

static void update_flow(Remote *remote)
{
	FrameType flow = remote->process.held_size > MOST_HELD ? FRAME_HOLD
			 : remote->paused                      ? FRAME_PAUSE
							       : FRAME_RESUME;
	if (flow != remote->keeper.flow)
		send_frame(remote, flow, "", 0);
	remote->keeper.flow = flow;
}

static void run_pump(const Remote *remote)
{
	uint64_t on_its_way = remote->keeper.input_sent - remote->keeper.input_taken;
	if (remote->process.pump)
		pump_allow(remote->process.pump, INPUT_WINDOW - MIN(on_its_way, INPUT_WINDOW));
}

static void take_arrival(void *context, const char *node, const char *copy_of_input)
{
	Remote *remote = context;
	remote->link.node = node;
	remote->link.copy_of_input = copy_of_input;
	remote->keeper = (Keeper){ .flow = FRAME_RESUME };
	update_flow(remote);
	remote->events->arrived(remote->context);
}

static void hold(Remote *remote, const Frame *frame)
{
	GString **held = &remote->process.held[frame->type];
	*held = g_string_append_len(*held ? *held : g_string_new(NULL), frame->bytes, (gssize)frame->size);
	remote->process.held_size += frame->size;
	update_flow(remote);
}

static void take_from_process(Remote *remote, const Frame *frame)
{
	if (frame->type == FRAME_EXIT) {
		FrameExit exit = frame->payload->exit;
		station_set_busy(remote->station, exit.has_descendants || exit.holds_output);
		remote->process.input_read = exit.input_read;
		remote->events->exit(remote->context, &exit);
	} else if (!remote->attended) {
		hold(remote, frame);
	} else {
		remote->events->bytes(remote->context, (int)frame->type, frame->bytes, frame->size);
		if (remote->has_workers && frame->type == FRAME_REPORTS)
			remote->events->read(remote->context);
	}
}

static void take_frame(void *context, const Frame *frame)
{
	Remote *remote = context;
	bool was_attended = remote->attended;
	if (frame->type == FRAME_BEAT)
		remote->keeper.input_taken = frame->payload->beat.input_taken;
	else if (frame->type == FRAME_PARK)
		remote->keeper.parkings--;
	else if (remote->keeper.parkings == 0)
		take_from_process(remote, frame);
	remote->is_just_free |= was_attended && !remote->attended;
}

static bool take_hearing(void *context)
{
	Remote *remote = context;
	bool is_just_free = remote->is_just_free;
	remote->is_just_free = false;
	run_pump(remote);
	return is_just_free;
}

static void pass_refusal(void *context, const GError *error, bool is_final)
{
	const Remote *remote = context;
	remote->events->refused(remote->context, error, is_final);
}

static void pass_leaving(void *context)
{
	const Remote *remote = context;
	remote->events->left(remote->context);
}

static void pass_loss(void *context, const char *how)
{
	const Remote *remote = context;
	remote->events->lost(remote->context, how, false);
}

static bool summon(Link *link)
{
	return station_summon(((Remote *)link)->station);
}

static void send_input(void *context, const char *bytes, size_t size)
{
	Remote *remote = context;
	remote->keeper.input_sent += size;
	remote->process.input_sent += size;
	send_frame(remote, size ? FRAME_INPUT : FRAME_INPUT_END, bytes, size);
}

static void write_input(Link *link, const char *bytes, size_t size)
{
	send_input(link, bytes, size);
}

static void end_input(Link *link)
{
	send_input(link, "", 0);
}

static bool send_copy(const Remote *remote, const char *path)
{
	g_autofree char *bytes = NULL;
	size_t size;
	if (!g_file_get_contents(path, &bytes, &size, NULL))
		return false;
	send_frame(remote, FRAME_SHARE, bytes, size);
	return true;
}

static char *start(Link *link, const Launch *launch)
{
	Remote *remote = (Remote *)link;
	bool is_fed = launch->input && launch->must_read_input;
	bool is_copied = launch->input && !is_fed;
	if (is_fed)
		remote->process.pump = pump_open(remote->loop, launch->input, send_input, remote);
	if (is_fed ? !remote->process.pump : is_copied && !send_copy(remote, launch->input))
		return g_strdup_printf("cannot read its input: %s", g_strerror(errno));

	Wiring wiring = remote->has_workers ? WIRING_WORKER : is_fed ? WIRING_FED : WIRING_RELAYED;
	frames_append_start(station_frames(remote->station), wiring, &launch->command,
			    is_copied ? link->copy_of_input : NULL);
	station_send(remote->station);
	station_set_busy(remote->station, true);
	run_pump(remote);
	return NULL;
}

static void stop(Link *link, bool at_once)
{
	const Remote *remote = (Remote *)link;
	if (at_once)
		station_hurry(remote->station);
	send_frame(remote, at_once ? FRAME_KILL : FRAME_STOP, "", 0);
}

static void finish(Link *link, bool park)
{
	Remote *remote = (Remote *)link;
	Process *process = &remote->process;
	pump_close(process->pump);
	for (int fd = 1; fd < TASK_FDS; fd++)
		if (process->held[fd])
			g_string_free(process->held[fd], true);
	*process = (Process){ 0 };
	station_set_busy(remote->station, false);
	update_flow(remote);
	remote->keeper.parkings += park;
	if (park)
		send_frame(remote, FRAME_PARK, "", 0);
}

static void set_paused(Link *link, bool paused)
{
	Remote *remote = (Remote *)link;
	remote->paused = paused;
	update_flow(remote);
}

/* The keeper has put all in order already. Only what came between two tasks is left to pass on. */
static void drain(Link *link, int last_fd)
{
	Remote *remote = (Remote *)link;
	for (int fd = 1; fd <= last_fd; fd++) {
		g_autoptr(GString) held = g_steal_pointer(&remote->process.held[fd]);
		if (!held)
			continue;
		remote->process.held_size -= held->len;
		remote->events->bytes(remote->context, fd, held->str, held->len);
	}
	update_flow(remote);
}

static void attend(Link *link, bool attended)
{
	((Remote *)link)->attended = attended;
	if (attended)
		drain(link, TASK_REPORT_FD);
}

static size_t unread(const Link *link)
{
	const Process *process = &((const Remote *)link)->process;
	return process->input_sent - process->input_read + (process->pump ? pump_waiting(process->pump) : 0);
}

static bool is_held(const Link *link G_GNUC_UNUSED)
{
	return false;
}

static const char *remark(const Link *link)
{
	return station_remark(((const Remote *)link)->station);
}

static void dismiss(Link *link)
{
	station_dismiss(((Remote *)link)->station);
}

static void free_link(Link *link)
{
	finish(link, false);
	station_free(((Remote *)link)->station);
	g_free(link);
}

Link *remote_link_new(Loop *loop, Cluster *cluster, int thread, bool has_workers, const LinkEvents *events,
		      void *context)
{
	static const LinkKind kind = { summon,    start,  stop,  finish,  set_paused, attend,  write_input,
				       end_input, unread, drain, is_held, remark,     dismiss, free_link };
	static const StationEvents station_events = { take_arrival, pass_refusal, take_frame,
						      take_hearing, pass_leaving, pass_loss };
	Remote *remote = g_new(Remote, 1);
	*remote = (Remote){
		.link.kind = &kind,
		.loop = loop,
		.station = station_new(cluster, thread, &station_events, remote),
		.has_workers = has_workers,
		.events = events,
		.context = context,
	};
	return &remote->link;
}
