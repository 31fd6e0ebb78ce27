#include "executor/cluster.h"

enum {
	TICK_US = 500000,
	HURRIED_DOUBT_US = 5 * G_TIME_SPAN_SECOND,
	/* With no job left, so many refusals in a row mean that none is coming. */
	MOST_REFUSALS = 3,
};

struct Cluster {
	Loop *loop;
	const Options *options;
	Sruns *sruns;
	GQueue stations;
	Timer tick;
	int64_t tick_at;
	int jobs;
	bool has_lost_a_keeper;
	int refusals;
	GString *frames;
};

typedef enum {
	KEEPER_ABSENT,
	KEEPER_WANTED, /* it is sent for at the next chance */
	KEEPER_QUEUED,
	KEEPER_THERE,
	KEEPER_IN_DOUBT, /* cut off, while its process may still run */
} Presence;

/* What is known of one keeper. */
typedef struct {
	Presence presence;
	Srun *srun;
	const char *node;
	FrameReader reader;
	int64_t arrived_at;
	int64_t heard_at;
	FrameBeat beat;
	bool owes_echo;
	bool is_busy;
	bool has_worked;
	char *last_words;
} Keeper;

struct Station {
	Cluster *cluster;
	GList among_stations;
	int thread;
	const StationEvents *events;
	void *context;
	int64_t rests_until;
	int64_t hurried_at;
	int vain_visits; /* in a row: keepers that came, and left with nothing started */
	Keeper keeper;
};

/* An echo goes with other frames where it can, since a write of its own would hold them up. */
GString *station_frames(Station *station)
{
	Keeper *keeper = &station->keeper;
	GString *frames = g_string_truncate(station->cluster->frames, 0);
	if (keeper->owes_echo)
		frames_append(frames, FRAME_BEAT, &keeper->beat, sizeof keeper->beat);
	keeper->owes_echo = false;
	return frames;
}

void station_send(Station *station)
{
	const GString *frames = station->cluster->frames;
	if (station->keeper.presence == KEEPER_THERE)
		srun_send(station->keeper.srun, frames->str, frames->len);
}

static void let_srun_go(Station *station, bool is_heard)
{
	if (!station->keeper.srun)
		return;
	srun_let_go(g_steal_pointer(&station->keeper.srun), is_heard);
	station->cluster->jobs--;
}

void station_dismiss(Station *station)
{
	let_srun_go(station, station->keeper.presence == KEEPER_THERE);
	g_free(station->keeper.last_words);
	station->keeper = (Keeper){ 0 };
}

static void lose(Station *station)
{
	g_autofree char *how = g_steal_pointer(&station->keeper.last_words);
	station_dismiss(station);
	station->events->lost(station->context, how);
}

static void cut_off(Station *station, const char *why)
{
	Keeper *keeper = &station->keeper;
	keeper->last_words = g_strdup_printf("node %s was lost: %s", keeper->node, why);
	keeper->presence = KEEPER_IN_DOUBT;
	station->cluster->has_lost_a_keeper = true;
	let_srun_go(station, false);
	if (!keeper->is_busy)
		lose(station);
}

/* Once a node has been lost, Slurm may send keepers there until it notices. */
static void refuse(Station *station, const GError *error)
{
	Cluster *cluster = station->cluster;
	station_dismiss(station);
	station->rests_until =
		loop_now(cluster->loop) + cluster->options->node_timeout_ms * G_TIME_SPAN_MILLISECOND / 2;
	bool is_final =
		!cluster->has_lost_a_keeper || (++cluster->refusals >= MOST_REFUSALS && cluster->jobs == 0);
	station->events->refused(station->context, error, is_final);
}

static void take_greeting(void *context, const char *node, const char *copy_of_input)
{
	Station *station = context;
	station->keeper.presence = KEEPER_THERE;
	station->keeper.node = node;
	station->keeper.arrived_at = station->keeper.heard_at = g_get_monotonic_time();
	station->cluster->refusals = 0;
	station->events->arrived(station->context, node, copy_of_input);
}

/* One that stayed for long and was given nothing has not failed. */
static bool came_in_vain(const Station *station)
{
	const Keeper *keeper = &station->keeper;
	int64_t stay_ms = (keeper->heard_at - keeper->arrived_at) / G_TIME_SPAN_MILLISECOND;
	return !keeper->has_worked &&
	       (keeper->is_busy || stay_ms < station->cluster->options->node_timeout_ms);
}

/* One or two may have come just as main was suspended, or as their node was drained. */
static void take_leaving(Station *station)
{
	station->cluster->has_lost_a_keeper = true;
	station->vain_visits = came_in_vain(station) ? station->vain_visits + 1 : 0;
	station_dismiss(station);
	if (station->vain_visits < MOST_REFUSALS) {
		station->events->left(station->context);
		return;
	}
	g_autoptr(GError) error = NULL;
	error_set(&error, ERROR_SYSTEM,
		  "a thread did not start under Slurm: %d keepers in a row left before they had started "
		  "anything (does "
		  "srun pass its standard input on?)",
		  station->vain_visits);
	station->events->refused(station->context, error, true);
}

static void take_frame(Station *station, const Frame *frame)
{
	if (frame->type == FRAME_LEAVING) {
		take_leaving(station);
		return;
	}
	if (frame->type == FRAME_BEAT)
		station->keeper.beat = frame->payload->beat;
	else
		station->keeper.has_worked = true;
	station->events->frame(station->context, frame);
}

/* Slurm's sockets hold a small write back until the last is acknowledged, which takes 40 ms unless there is a
 * reply. So everything gets one: the next task if that is due, or else an echo. */
static void take_bytes(void *context, const char *bytes, size_t size)
{
	Station *station = context;
	Keeper *keeper = &station->keeper;
	keeper->heard_at = g_get_monotonic_time();
	Frame frame;
	while (keeper->presence == KEEPER_THERE && frame_reader_next(&keeper->reader, &bytes, &size, &frame))
		take_frame(station, &frame);
	if (keeper->reader.is_garbled)
		cut_off(station, "what srun passed on did not come from its keeper");
	if (keeper->presence != KEEPER_THERE)
		return;
	keeper->owes_echo = true;
	if (!station->events->heard(station->context) && keeper->owes_echo) {
		station_frames(station);
		station_send(station);
	}
}

static void take_end(void *context)
{
	Station *station = context;
	const char *words = srun_words(station->keeper.srun);
	if (station->keeper.presence == KEEPER_THERE) {
		cut_off(station, words);
		return;
	}
	g_autoptr(GError) error = NULL;
	error_set(&error, ERROR_SYSTEM, "a thread did not start under Slurm: %s", words);
	refuse(station, error);
}

static bool send_for_keeper(Station *station, GError **error)
{
	static const SrunEvents events = { take_greeting, take_bytes, take_end };
	Cluster *cluster = station->cluster;
	if (loop_now(cluster->loop) < station->rests_until)
		return true;
	station->keeper.srun = srun_start(cluster->sruns, station->thread, &events, station, error);
	if (!station->keeper.srun)
		return false;
	station->keeper.presence = KEEPER_QUEUED;
	cluster->jobs++;
	return true;
}

static bool is_given_up(const Station *station, int64_t now)
{
	int64_t heard_at = station->keeper.heard_at;
	return now >= heard_at + sruns_doubt_us(station->cluster->sruns) ||
	       (station->hurried_at && now >= MAX(heard_at, station->hurried_at) + HURRIED_DOUBT_US);
}

static void check_station(Station *station, int64_t now)
{
	const Keeper *keeper = &station->keeper;
	g_autoptr(GError) error = NULL;
	if (keeper->presence == KEEPER_WANTED && !send_for_keeper(station, &error))
		refuse(station, error);
	if (keeper->presence == KEEPER_THERE && is_given_up(station, now)) {
		g_autofree char *setting = options_cite(station->cluster->options, "node_timeout");
		g_autofree char *why = g_strdup_printf("it fell silent (%s)", setting);
		cut_off(station, why);
	}
	if (keeper->presence == KEEPER_IN_DOUBT && is_given_up(station, now))
		lose(station);
}

static void schedule_tick(Cluster *cluster, int64_t after_us)
{
	cluster->tick_at = loop_now(cluster->loop) + after_us;
	loop_schedule(cluster->loop, &cluster->tick, cluster->tick_at);
}

static void tick(void *context)
{
	Cluster *cluster = context;
	int64_t now = loop_now(cluster->loop);
	/* If main was not scheduled, what the nodes said meanwhile may still be on its way. */
	bool has_overslept = now > cluster->tick_at + TICK_US;
	schedule_tick(cluster, TICK_US);
	for (const GList *link = cluster->stations.head; link && !has_overslept; link = link->next)
		check_station(link->data, now);
}

bool station_summon(Station *station)
{
	if (station->keeper.presence == KEEPER_ABSENT) {
		station->keeper.presence = KEEPER_WANTED;
		/* A failure comes again at the tick, which may tell of it. */
		if (!send_for_keeper(station, NULL))
			schedule_tick(station->cluster, 1);
	}
	return station->keeper.presence == KEEPER_THERE;
}

void station_set_busy(Station *station, bool is_busy)
{
	station->keeper.is_busy = is_busy;
}

void station_hurry(Station *station)
{
	if (!station->hurried_at)
		station->hurried_at = loop_now(station->cluster->loop);
}

const char *station_remark(const Station *station)
{
	const char *words = station->keeper.srun ? srun_words(station->keeper.srun) : "";
	return *words ? words : NULL;
}

Station *station_new(Cluster *cluster, int thread, const StationEvents *events, void *context)
{
	Station *station = g_new(Station, 1);
	*station = (Station){
		.cluster = cluster,
		.among_stations.data = station,
		.thread = thread,
		.events = events,
		.context = context,
	};
	g_queue_push_tail_link(&cluster->stations, &station->among_stations);
	return station;
}

void station_free(Station *station)
{
	station_dismiss(station);
	g_queue_unlink(&station->cluster->stations, &station->among_stations);
	g_free(station);
}

Cluster *cluster_new(Loop *loop, Brood *brood, const SlurmSetup *setup)
{
	Cluster *cluster = g_new(Cluster, 1);
	*cluster = (Cluster){
		.loop = loop,
		.options = setup->options,
		.tick = { .fire = tick, .context = cluster },
		.frames = g_string_new(NULL),
	};
	cluster->sruns = sruns_new(loop, brood, setup);
	schedule_tick(cluster, TICK_US);
	return cluster;
}

void cluster_free(Cluster *cluster)
{
	if (!cluster)
		return;
	loop_schedule(cluster->loop, &cluster->tick, NEVER);
	sruns_free(cluster->sruns);
	g_string_free(cluster->frames, true);
	g_free(cluster);
}
