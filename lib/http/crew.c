#include "http/crew.h"

#include "base/cpus.h"
#include "http/body.h"
#include "http/station.h"

enum {
	/* With more, the caller's loop could not keep up. */
	MOST_STATIONS = 4,
	/* Slots are dealt in blocks, and the lowest are used first. */
	BLOCK = 9,
};

struct Crew {
	StationSetup setup;
	ClientSetup client;
	const CrewEvents *events;
	void *context;
	Station *stations[MOST_STATIONS];
	int station_count;
	bool paused;
	GBytes **bodies; /* by slot */
	GBytes *last_body;
};

static void read_news(void *context, const void *letter, const char *enclosure, size_t size)
{
	Crew *crew = context;
	const News *news = letter;
	TransferEnd end = news->end;
	switch (news->kind) {
	case NEWS_ALIVE:
		crew->events->alive(crew->context, news->slot);
		break;
	case NEWS_BODY:
		crew->events->body(crew->context, news->slot, end.status, enclosure, size);
		break;
	case NEWS_ENDED:
		end.cause = size ? enclosure : NULL;
		g_clear_pointer(&crew->bodies[news->slot], g_bytes_unref);
		crew->events->ended(crew->context, news->slot, &end, news->pause_ms);
		break;
	}
}

static Station *station_of(Crew *crew, int slot)
{
	Station **station = &crew->stations[slot / BLOCK % crew->station_count];
	if (*station)
		return *station;
	/* At the limit of threads or descriptors the first one does this one's work too. */
	*station = station_new(&crew->setup, NULL);
	if (!*station)
		*station = crew->stations[0];
	station_pause(*station, crew->paused);
	return *station;
}

Crew *crew_new(Loop *loop, const ClientSetup *setup, int slots, const CrewEvents *events, void *context,
	       GError **error)
{
	int64_t cpus = slots > BLOCK ? cpus_available() : 1;
	Crew *crew = g_new(Crew, 1);
	*crew = (Crew){
		.setup = { .loop = loop, .client = &crew->client, .read = read_news, .context = crew },
		.client = *setup,
		.events = events,
		.context = context,
		.station_count = (int)MIN(cpus, MOST_STATIONS),
		.bodies = g_new0(GBytes *, slots)
	};
	crew->stations[0] = station_new(&crew->setup, error);
	crew->setup.has_thread = true;
	if (!crew->stations[0])
		g_clear_pointer(&crew, crew_free);
	return crew;
}

void crew_free(Crew *crew)
{
	if (!crew)
		return;
	for (int i = 0; i < crew->station_count; i++)
		if (crew->stations[i] && (i == 0 || crew->stations[i] != crew->stations[0]))
			station_free(crew->stations[i]);
	g_bytes_unref(crew->last_body);
	g_free(crew->bodies);
	g_free(crew);
}

void crew_send(Crew *crew, int slot, const Request *request)
{
	crew->bodies[slot] = body_share(&crew->last_body, request->body);
	station_send(station_of(crew, slot), slot, request, crew->bodies[slot]);
}

void crew_abort(Crew *crew, int slot)
{
	station_abort(station_of(crew, slot), slot);
}

void crew_pause(Crew *crew, bool paused)
{
	for (int i = 0; paused != crew->paused && i < crew->station_count; i++)
		if (crew->stations[i])
			station_pause(crew->stations[i], paused);
	crew->paused = paused;
}
