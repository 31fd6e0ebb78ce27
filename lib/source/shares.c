#include "source/shares.h"

#include "base/strlist.h"

static void add_share(Manifest *manifest, int thread, const GString *records, size_t count, Ledger *ledger)
{
	Entry entry = { .thread = thread, .records = records->str, .size = records->len, .count = count };
	if (ledger)
		ledger_claim_share(ledger, &entry, &entry.earlier);
	manifest_add(manifest, &entry);
}

bool shares_add(Manifest *manifest, const Options *options, const ElementList *list, Ledger *ledger,
		GArray *weights, GError **error)
{
	int first_thread = options_first_thread(options);
	size_t workers = (size_t)options_working_threads(options);
	g_autoptr(Allocation) allocation = NULL;
	if (list && !(allocation = allocation_new(list, workers, options->allocate, options->by,
						  options->weight, error)))
		return false;

	g_autoptr(GString) records = g_string_new(NULL);
	for (size_t index = 0; index < workers; index++) {
		const Share *share = allocation ? &allocation->shares[index] : &(const Share){ 0 };
		if (allocation && share->count == 0)
			continue;
		/* A share's child sees no attributes, so they are left out. */
		g_string_truncate(records, 0);
		for (size_t i = 0; i < share->count; i++) {
			const char *element = element_list_record(list, share->members[i], NULL);
			strlist_add(records, element);
		}
		add_share(manifest, first_thread + (int)index, records, share->count, ledger);
		g_array_append_vals(weights, &share->weight, 1);
	}
	return true;
}
