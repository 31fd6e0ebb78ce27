#include "executor/placement.h"

#include "base/strlist.h"
#include "executor/srun_options.h"

#include <string.h>

enum {
	MOST_NODES = 65536,
};

typedef struct {
	int64_t cpus;
	int64_t keepers;
} Node;

struct Placement {
	const GPtrArray *options;
	bool overlaps;
	GArray *nodes; /* of the allocation; empty if Slurm is to choose */
};

/* Slurm writes the counts as in "72(x2),36". */
static void read_nodes(GArray *nodes, const char *counts)
{
	for (char *at = (char *)counts; at && g_ascii_isdigit(*at); at += strspn(at, "),")) {
		int64_t cpus = g_ascii_strtoll(at, &at, 10);
		Node node = { .cpus = MIN(cpus, G_MAXINT32) };
		int64_t repeats = g_str_has_prefix(at, "(x") ? g_ascii_strtoll(at + 2, &at, 10) : 1;
		for (; repeats > 0 && nodes->len < MOST_NODES; repeats--)
			g_array_append_val(nodes, node);
	}
}

Placement *placement_new(const GPtrArray *options, char **environment)
{
	static const Spelling own_resources[] = { { "exact", 0 }, { "exclusive", 0 }, { 0 } };
	static const Spelling own_nodes[] = { { "nodelist", 'w' }, { "exclude", 'x' }, { "relative", 'r' },
					      { "nodefile", 'F' }, { "jobid", 0 },     { 0 } };
	Placement *placement = g_new(Placement, 1);
	*placement = (Placement){
		.options = options,
		.overlaps = g_environ_getenv(environment, "SLURM_JOB_ID") &&
			    !srun_options_find(options, own_resources),
		.nodes = g_array_new(false, false, sizeof(Node)),
	};
	if (placement->overlaps && !srun_options_find(options, own_nodes))
		read_nodes(placement->nodes, g_environ_getenv(environment, "SLURM_JOB_CPUS_PER_NODE"));
	return placement;
}

void placement_free(Placement *placement)
{
	if (!placement)
		return;
	g_array_unref(placement->nodes);
	g_free(placement);
}

/* Slurm does not count steps that overlap, and would heap them on one node. */
static guint take_node(GArray *all)
{
	Node *nodes = &g_array_index(all, Node, 0);
	guint best = 0;
	for (guint i = 1; i < all->len; i++)
		if (nodes[i].keepers * nodes[best].cpus < nodes[best].keepers * nodes[i].cpus)
			best = i;
	nodes[best].keepers++;
	return best;
}

/* Of two options with one name, srun takes the later. */
void placement_append(Placement *placement, const char *job_name, GString *words)
{
	strlist_add(g_string_append(words, "--job-name="), job_name);
	strlist_add(words, "--export=ALL");
	strlist_add(words, "--mpi=none");
	/* Otherwise a step waits for the CPUs or the memory of those before it, or is bound to their CPU. */
	if (placement->overlaps) {
		strlist_add(words, "--overlap");
		strlist_add(words, "--cpu-bind=none");
	}
	if (placement->nodes->len > 1)
		g_string_append_printf(words, "--relative=%u%c", take_node(placement->nodes), '\0');
	for (guint i = 0; i < placement->options->len; i++)
		strlist_add(words, placement->options->pdata[i]);
	strlist_add(words, "--nodes=1");
	strlist_add(words, "--ntasks=1");
}
