/* A run's keepers on a Slurm cluster. Each thread has a station, which sends for a keeper, stays in touch
 * with it, and tells when it is gone. Only a keeper's own word counts. Without that it is lost once it must
 * have stopped its process, for want of main's. Loop thread only. */
#pragma once

#include "executor/frames.h"
#include "executor/srun.h"

typedef struct Cluster Cluster;
typedef struct Station Station;

Cluster *cluster_new(Loop *loop, Brood *brood, const SlurmSetup *setup);
/* Its stations must have been freed. Turns the loop until no job is left. Accepts NULL. */
void cluster_free(Cluster *cluster);

/* Each may use the station in any way, short of freeing it. */
typedef struct {
	/* Both strings are interned. */
	void (*arrived)(void *context, const char *node, const char *copy_of_input);
	/* Unless that `is_final`, a later keeper may come. */
	void (*refused)(void *context, const GError *error, bool is_final);
	void (*frame)(void *context, const Frame *frame);
	/* After the frames of one read. Returns whether a frame for the keeper is likely to follow at once.
	 */
	bool (*heard)(void *context);
	void (*left)(void *context);
	void (*lost)(void *context, const char *how);
} StationEvents;

Station *station_new(Cluster *cluster, int thread, const StationEvents *events, void *context);
void station_free(Station *station);

/* Whether the keeper is there. If none is on its way either, one is sent for. */
bool station_summon(Station *station);
/* Gives up the keeper, or its place in the queue. No event follows. */
void station_dismiss(Station *station);

/* Append frames to what this returns, and send them before any other call. With no keeper they are dropped.
 */
GString *station_frames(Station *station);
void station_send(Station *station);

/* A keeper that has no process is lost as soon as it is cut off. */
void station_set_busy(Station *station, bool is_busy);
/* Nor is a busy one waited for long, from now on. */
void station_hurry(Station *station);

/* What Slurm has said since the keeper was sent for, or came. NULL if nothing. */
const char *station_remark(const Station *station);
