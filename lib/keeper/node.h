/* What a keeper needs only on a node of a cluster, where Slurm has started it and main is far away. Needs
 * only the C library. */
#pragma once

#include "keeper/anchor.h"
#include "keeper/channel.h"
#include "keeper/spout.h"

typedef struct {
	Channel *channel;
	Spout spout;
	int64_t lease_ms;
	int64_t lease_ends_at_ms;
	FrameBeat last_beat;
	bool owes_beat;
	bool owes_reply;
	bool awaits_main; /* it has told of an end or an answer, and has had no work since */
	int share;
	pid_t share_owner; /* the anchor, so that the path outlasts this keeper */
	Anchor anchor;
	char initial; /* of the report that is coming in, or 0 */
} Node;

/* Returns in a process below an anchor, which is what main would have started: every signal blocked and at
 * its default, no descriptors but the lowest, and in the run's folder. Says why if it fails. */
bool node_arrive(Node *node, Channel *channel, const KeeperSetup *setup);
/* The first that main hears. The lease runs from here. */
void node_greet(Node *node);

/* Takes a frame that only a node gets. Says why if it fails, and then the keeper cannot go on. */
bool node_take(Node *node, const FrameHeader *header, const char *payload);
/* After the frames of one read. */
void node_heard(Node *node);
/* Whether the task's exit, just now, may have been its answer to Slurm's TERM. Takes that signal. */
bool node_is_being_ended(void);
void node_end_task(Node *node);
bool node_has_lease(const Node *node);

/* For just before a flush. Queues a beat if one is due, or if other frames need its line end. */
void node_beat(Node *node);
/* When node_beat or node_has_lease has something new. */
int64_t node_wake_at_ms(const Node *node);

/* Whether these bytes of a worker's reports may complete an answer. */
bool node_sees_answer(Node *node, const char *bytes, size_t size);

/* As anchor_fork_successor. Says why if it fails. */
pid_t node_fork_successor(const Node *node);
