#include "executor/placement.h"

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

typedef struct {
	const char *name;
	char letter;
} Spelling;

static bool is_spelled(const char *option, const Spelling *spelling)
{
	if (option[0] != '-' || option[1] != '-')
		return option[0] == '-' && spelling->letter && option[1] == spelling->letter;
	size_t length = strcspn(option + 2, "= ");
	return length == strlen(spelling->name) && strncmp(option + 2, spelling->name, length) == 0;
}

/* The first option that has one of the spellings, which end with a NULL name. */
static const char *find(const GPtrArray *options, const Spelling *spellings)
{
	for (guint i = 0; i < options->len; i++)
		for (const Spelling *spelling = spellings; spelling->name; spelling++)
			if (is_spelled(options->pdata[i], spelling))
				return options->pdata[i];
	return NULL;
}

static bool check(const GPtrArray *options, GError **error)
{
	static const struct {
		Spelling spellings[8];
		const char *why;
	} reserved[] = {
		{ { { "nodes", 'N' }, { "ntasks", 'n' }, { "multi-prog", 0 } },
		  "each thread is one task on one node, and -j says how many there are" },
		{ { { "input", 'i' },
		    { "output", 'o' },
		    { "error", 'e' },
		    { "label", 'l' },
		    { "unbuffered", 'u' },
		    { "pty", 0 } },
		  "srun's streams are partrun's channel to the node" },
		{ { { "chdir", 'D' } }, "tasks start in the folder that partrun was started in" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(reserved); i++) {
		const char *option = find(options, reserved[i].spellings);
		if (option)
			return error_set(error, ERROR_INPUT, "--slurm-option: %s cannot be passed on: %s",
					 option, reserved[i].why);
	}
	/* srun would run any other word as the command. */
	for (guint i = 0; i < options->len; i++) {
		const char *option = options->pdata[i];
		if (option[0] != '-' || !option[strspn(option, "-")])
			return error_set(error, ERROR_INPUT,
					 "--slurm-option: \"%s\" is not an option (write a value with its "
					 "name, as in --partition=batch)",
					 option);
	}
	return true;
}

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

Placement *placement_new(const GPtrArray *options, char **environment, GError **error)
{
	static const Spelling own_resources[] = { { "exact", 0 }, { "exclusive", 0 }, { 0 } };
	static const Spelling own_nodes[] = { { "nodelist", 'w' }, { "exclude", 'x' }, { "relative", 'r' },
					      { "nodefile", 'F' }, { "jobid", 0 },     { 0 } };
	if (!check(options, error))
		return NULL;
	Placement *placement = g_new(Placement, 1);
	*placement = (Placement){
		.options = options,
		.overlaps = g_environ_getenv(environment, "SLURM_JOB_ID") && !find(options, own_resources),
		.nodes = g_array_new(false, false, sizeof(Node)),
	};
	if (placement->overlaps && !find(options, own_nodes))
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

static void append(GString *words, const char *word)
{
	g_string_append_len(words, word, (gssize)strlen(word) + 1);
}

/* Of two options with one name, srun takes the later. */
void placement_append(Placement *placement, const char *job_name, GString *words)
{
	append(g_string_append(words, "--job-name="), job_name);
	append(words, "--export=ALL");
	append(words, "--mpi=none");
	/* Otherwise a step waits for the CPUs or the memory of those before it, or is bound to their CPU. */
	if (placement->overlaps) {
		append(words, "--overlap");
		append(words, "--cpu-bind=none");
	}
	if (placement->nodes->len > 1)
		g_string_append_printf(words, "--relative=%u%c", take_node(placement->nodes), '\0');
	for (guint i = 0; i < placement->options->len; i++)
		append(words, placement->options->pdata[i]);
	append(words, "--nodes=1");
	append(words, "--ntasks=1");
}
