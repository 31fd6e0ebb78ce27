#include "verbs.h"

#include "base/show.h"
#include "store/prune.h"

#include <inttypes.h>
#include <stdio.h>

static bool prune_name(Store *store, const Options *options, const char *name, Pruning *pruning,
		       GError **error)
{
	return prune_old(store, name, options_keep_for(options, name), pruning, error);
}

static bool prune(Store *store, const Options *options, Pruning *pruning, GError **error)
{
	if (options->operands->len) {
		g_autoptr(Run) run = run_find(store, g_ptr_array_index(options->operands, 0), error);
		return run && prune_run(store, run, pruning, error);
	}
	if (options->name)
		return prune_name(store, options, options->name, pruning, error);
	g_autoptr(GPtrArray) names = prune_names(store, error);
	for (guint i = 0; names && i < names->len; i++)
		if (!prune_name(store, options, g_ptr_array_index(names, i), pruning, error))
			return false;
	return names != NULL;
}

static void report(const Options *options, const Pruning *pruning)
{
	guint count = pruning->deleted->len;
	if (options->json) {
		json_t *ids = json_array();
		for (guint i = 0; i < count; i++)
			json_array_append_new(ids, json_integer(g_array_index(pruning->deleted, int64_t, i)));
		g_autoptr(json_t) record =
			json_pack("{so sI}", "deleted", ids, "spared", (json_int_t)pruning->spared);
		print_json(record);
		return;
	}
	printf("%s %u run%s", options->dry_run ? "would delete" : "deleted", count, show_plural(count));
	if (options->operands->len && count > 1)
		printf(", all under one --once key, which then starts afresh");
	if (pruning->spared)
		printf("; spared %" PRId64 " unfinished (partrun prune RUN deletes one)", pruning->spared);
	if (count == 0 && !options->keep.age_ms && !options->keep.runs)
		printf("; --keep 30d or --keep '10 runs' says what is to stay");
	putchar('\n');
}

int verb_prune(Options *options, GError **error)
{
	g_autoptr(GArray) deleted = g_array_new(false, false, sizeof(int64_t));
	Pruning pruning = { .dry_run = options->dry_run, .deleted = deleted };
	bool needs_state = options->operands->len || store_exists(options->state);
	g_autoptr(Store) store = needs_state ? store_open_existing(options->state, error) : NULL;
	if (!needs_state || (store && prune(store, options, &pruning, error)))
		report(options, &pruning);
	return EXIT_SUCCESS;
}
