/* Who waits for whom in a flow. Its nodes are the tasks, from 0 in the order in which they were added (so
 * task 1 is node 0), and after them the gates. A gate stands for all tasks with one id, or before one
 * barrier, or in one stage, and opens when they have ended. Edges lead only from tasks to gates and from
 * gates to tasks, which keeps their number linear in the size of the file. */
#pragma once

#include "base/error.h"
#include "flow/definition.h"

typedef struct Dag Dag;

typedef struct {
	const guint *at;
	guint count;
} Nodes;

Dag *dag_new(void);
/* Accepts NULL. */
void dag_free(Dag *dag);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dag, dag_free)

/* Both copy what they need. The second takes the records of a flow's manifest entry. */
void dag_add(Dag *dag, const Definition *definition);
void dag_add_record(Dag *dag, const char *record);
/* Call it after the last task, and before all that follows. An unknown predecessor or a cycle is an
 * ERROR_INPUT, and *culprit, unless that is NULL, a task that has it. */
bool dag_close(Dag *dag, guint *culprit, GError **error);

guint dag_task_count(const Dag *dag);
guint dag_node_count(const Dag *dag);
/* What the node waits for: a task's gates, or a gate's tasks. */
Nodes dag_before(const Dag *dag, guint node);
Nodes dag_after(const Dag *dag, guint node);

const char *dag_id(const Dag *dag, guint task);
/* Whether the gate stands for an id, rather than for a barrier or a stage. */
bool dag_gate_has_id(const Dag *dag, guint gate);
/* Whether a failure among the gate's tasks keeps this task, which waits at it, from running. */
bool dag_heeds(const Dag *dag, guint task, guint gate);

/* Tasks of one lane are those of a stage with a limit. Lane 0 holds all others, and has the limit 0. */
guint dag_lane(const Dag *dag, guint task);
guint dag_lane_count(const Dag *dag);
guint dag_lane_limit(const Dag *dag, guint lane);

/* Given each task's weight, that of the heaviest path which starts at each node. The caller frees it. */
double *dag_heaviest_paths(const Dag *dag, const double *weights);
