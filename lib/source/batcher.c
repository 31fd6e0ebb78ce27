#include "source/batcher.h"

struct Batcher {
	Manifest *manifest;
	size_t batch;
	Ledger *ledger;
	Vault *vault;
	GString *element;

	/* The task being filled. */
	GString *records;
	size_t count;
	Receipt earlier;
	double weight;
	GArray *weights;
};

Batcher *batcher_new(Manifest *manifest, size_t batch, Ledger *ledger, Vault *vault)
{
	Batcher *batcher = g_new(Batcher, 1);
	*batcher = (Batcher){
		.manifest = manifest,
		.batch = batch,
		.ledger = ledger,
		.vault = vault,
		.element = g_string_new(NULL),
		.records = g_string_new(NULL),
	};
	return batcher;
}

void batcher_free(Batcher *batcher)
{
	if (!batcher)
		return;
	g_string_free(batcher->element, true);
	g_string_free(batcher->records, true);
	g_free(batcher);
}

void batcher_flush(Batcher *batcher)
{
	if (batcher->count == 0)
		return;
	Entry entry = {
		.thread = ANY_THREAD,
		.records = batcher->records->str,
		.size = batcher->records->len,
		.count = batcher->count,
		.earlier = batcher->earlier,
	};
	manifest_add(batcher->manifest, &entry);
	if (batcher->weights)
		g_array_append_val(batcher->weights, batcher->weight);
	g_string_truncate(batcher->records, 0);
	batcher->count = 0;
	batcher->weight = 0;
}

/* Adds the record that is in `element`. */
static void add_record(Batcher *batcher, bool has_namesakes, bool keeps_digests, double weight)
{
	GString *record = batcher->element;
	if (batcher->vault)
		vault_deposit(batcher->vault, manifest_count(batcher->manifest) + 1, record, keeps_digests);
	Receipt earlier = { 0 };
	if (batcher->ledger)
		ledger_claim_element(batcher->ledger, record->str, record->len, has_namesakes, &earlier);
	if (earlier.task || earlier.run != batcher->earlier.run ||
	    earlier.in_doubt != batcher->earlier.in_doubt)
		batcher_flush(batcher);
	if (batcher->count == 0)
		batcher->earlier = earlier;
	g_string_append_len(batcher->records, record->str, (gssize)record->len);
	batcher->weight += weight;
	if (++batcher->count == batcher->batch)
		batcher_flush(batcher);
}

void batcher_add(const char *element, size_t length, void *batcher)
{
	GString *record = ((Batcher *)batcher)->element;
	g_string_append_len(g_string_truncate(record, 0), element, (gssize)length);
	g_string_append_c(record, '\0');
	add_record(batcher, false, false, 0);
}

/* Maps each element to whether it is listed more than once. */
static GHashTable *find_namesakes(const ElementList *list)
{
	GHashTable *repeated = g_hash_table_new(g_str_hash, g_str_equal);
	for (size_t i = 0; i < element_list_count(list); i++) {
		char *element = (char *)element_list_record(list, i, NULL);
		g_hash_table_insert(repeated, element,
				    g_hash_table_contains(repeated, element) ? element : NULL);
	}
	return repeated;
}

static GString *masked_row(const Batcher *batcher, const ElementList *list, size_t row, bool distinct)
{
	size_t size;
	const char *record = element_list_record(list, row, &size);
	GString *masked = g_string_new(NULL);
	vault_mask(batcher->vault, record, size, distinct, masked);
	return masked;
}

static void free_row(void *row)
{
	g_string_free(row, true);
}

static GHashTable *new_row_table(void)
{
	return g_hash_table_new_full((GHashFunc)g_string_hash, (GEqualFunc)g_string_equal, free_row, NULL);
}

/* Maps each row without its credentials to whether it comes with different ones. */
static GHashTable *find_twins(const Batcher *batcher, const ElementList *list)
{
	g_autoptr(GHashTable) seen = new_row_table();
	GHashTable *repeated = new_row_table();
	for (size_t i = 0; i < element_list_count(list); i++) {
		if (!g_hash_table_add(seen, masked_row(batcher, list, i, true)))
			continue;
		GString *row = masked_row(batcher, list, i, false);
		g_hash_table_insert(repeated, row, GINT_TO_POINTER(g_hash_table_contains(repeated, row)));
	}
	return repeated;
}

/* A credential may be renewed, unless it is, or was, all that tells two rows apart. */
static bool is_told_by_secret(const Batcher *batcher, GHashTable *twins, const ElementList *list, size_t row)
{
	g_autoptr(GString) plain = masked_row(batcher, list, row, false);
	g_autoptr(GString) distinct = masked_row(batcher, list, row, true);
	return g_hash_table_lookup(twins, plain) ||
	       ledger_has_record(batcher->ledger, distinct->str, distinct->len);
}

void batcher_add_list(Batcher *batcher, const ElementList *list, const double *element_weights,
		      GArray *weights)
{
	if (batcher->vault)
		vault_expect(batcher->vault, element_list_fields(list));
	g_autoptr(GHashTable) namesakes =
		batcher->ledger && *element_list_fields(list) ? find_namesakes(list) : NULL;
	g_autoptr(GHashTable) twins =
		namesakes && vault_expects_secrets(batcher->vault) ? find_twins(batcher, list) : NULL;
	batcher->weights = element_weights ? weights : NULL;
	for (size_t i = 0; i < element_list_count(list); i++) {
		size_t size;
		const char *record = element_list_record(list, i, &size);
		g_string_append_len(g_string_truncate(batcher->element, 0), record, (gssize)size);
		bool has_namesakes = namesakes && (g_hash_table_lookup(namesakes, record) ||
						   ledger_knows_namesakes(batcher->ledger, record));
		add_record(batcher, has_namesakes,
			   has_namesakes && twins && is_told_by_secret(batcher, twins, list, i),
			   element_weights ? element_weights[i] : 0);
	}
	batcher_flush(batcher);
	batcher->weights = NULL;
}
