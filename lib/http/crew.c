#include "http/crew.h"

#include "base/cpus.h"
#include "http/courier.h"

enum {
	/* With more, the caller's loop could not keep up. */
	MOST_THREADS = 4,
	/* Slots are dealt in rounds, and the lowest are used first. The caller's loop takes few, as every
	 * request waits for it to be recorded and replaced. */
	OWN_SLOTS = 2,
	THREAD_SLOTS = 7,
};

struct Crew {
	CourierSetup setup;
	ClientSetup client;
	const CrewEvents *events;
	void *context;
	Courier *couriers[1 + MOST_THREADS]; /* the first is on the caller's loop */
	int courier_count;
	bool paused;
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
		crew->events->ended(crew->context, news->slot, &end, news->pause_ms);
		break;
	}
}

static Courier *courier_of(Crew *crew, int slot)
{
	int place = slot % (OWN_SLOTS + (crew->courier_count - 1) * THREAD_SLOTS);
	Courier **courier = &crew->couriers[place < OWN_SLOTS ? 0 : 1 + (place - OWN_SLOTS) / THREAD_SLOTS];
	if (*courier)
		return *courier;
	/* At the limit of threads or descriptors the first one does this one's work too. */
	*courier = courier_new(&crew->setup, NULL);
	if (!*courier)
		*courier = crew->couriers[0];
	courier_pause(*courier, crew->paused);
	return *courier;
}

Crew *crew_new(Loop *loop, const ClientSetup *setup, int slots, const CrewEvents *events, void *context,
	       GError **error)
{
	int64_t cpus = slots > OWN_SLOTS + THREAD_SLOTS ? cpus_available() : 1;
	Crew *crew = g_new(Crew, 1);
	*crew = (Crew){
		.setup = { .loop = loop, .client = &crew->client, .read = read_news, .context = crew },
		.client = *setup,
		.events = events,
		.context = context,
		.courier_count = cpus > 1 ? 1 + (int)MIN(cpus, MOST_THREADS) : 1,
	};
	crew->couriers[0] = courier_new(&crew->setup, error);
	crew->setup.has_thread = true;
	if (!crew->couriers[0])
		g_clear_pointer(&crew, crew_free);
	return crew;
}

static void for_each_courier(const Crew *crew, void (*act)(Courier *courier))
{
	for (int i = 0; i < crew->courier_count; i++)
		if (crew->couriers[i] && (i == 0 || crew->couriers[i] != crew->couriers[0]))
			act(crew->couriers[i]);
}

void crew_free(Crew *crew)
{
	if (!crew)
		return;
	for_each_courier(crew, courier_dismiss);
	for_each_courier(crew, courier_free);
	g_free(crew);
}

void crew_send(Crew *crew, int slot, const Request *request)
{
	courier_send(courier_of(crew, slot), slot, request);
}

void crew_abort(Crew *crew, int slot)
{
	courier_abort(courier_of(crew, slot), slot);
}

void crew_pause(Crew *crew, bool paused)
{
	for (int i = 0; paused != crew->paused && i < crew->courier_count; i++)
		if (crew->couriers[i])
			courier_pause(crew->couriers[i], paused);
	crew->paused = paused;
}
