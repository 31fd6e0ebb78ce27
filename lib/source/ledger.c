#include "source/ledger.h"

#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

/* One piece of completed work. Pieces with one key form a queue, which its first piece stands for. */
typedef struct Piece {
	XXH128_hash_t key;
	Receipt *receipt;
	struct Piece *next;
	struct Piece *last;
	struct Piece *twin; /* the same work, under its other key */
} Piece;

struct Ledger {
	GHashTable *pieces; /* a set */
	GPtrArray *owned;
};

/* Seeds, so that keys of different kinds never meet. A share's is its thread, counted from the last. */
enum {
	KEY_ELEMENT,
	KEY_RECORD,
	KEY_SHARE,
};

static guint piece_hash(const void *piece)
{
	return (guint)((const Piece *)piece)->key.low64;
}

static gboolean piece_equal(const void *a, const void *b)
{
	return XXH128_isEqual(((const Piece *)a)->key, ((const Piece *)b)->key);
}

Ledger *ledger_new(void)
{
	Ledger *ledger = g_new(Ledger, 1);
	ledger->pieces = g_hash_table_new(piece_hash, piece_equal);
	ledger->owned = g_ptr_array_new_with_free_func(g_free);
	return ledger;
}

void ledger_free(Ledger *ledger)
{
	if (!ledger)
		return;
	g_hash_table_unref(ledger->pieces);
	g_ptr_array_unref(ledger->owned);
	g_free(ledger);
}

static Piece *enter(Ledger *ledger, const char *bytes, size_t size, uint64_t kind, Receipt *receipt)
{
	Piece *piece = g_new(Piece, 1);
	*piece =
		(Piece){ .key = XXH3_128bits_withSeed(bytes, size, kind), .receipt = receipt, .last = piece };
	g_ptr_array_add(ledger->owned, piece);
	Piece *first = g_hash_table_lookup(ledger->pieces, piece);
	if (first)
		first->last = first->last->next = piece;
	else
		g_hash_table_add(ledger->pieces, piece);
	return piece;
}

void ledger_enter(Ledger *ledger, const Entry *entry, size_t width, const Receipt *receipt)
{
	Receipt *shared = g_new(Receipt, 1);
	*shared = *receipt;
	g_ptr_array_add(ledger->owned, shared);
	if (entry->thread != ANY_THREAD) {
		enter(ledger, entry->records, entry->size, KEY_SHARE + (uint64_t)entry->thread, shared);
		return;
	}
	for (const char *record = entry->records; record < entry->records + entry->size;) {
		size_t size = record_size(record, width);
		Piece *piece = enter(ledger, record, strlen(record), KEY_ELEMENT, shared);
		if (width > 1) {
			piece->twin = enter(ledger, record, size, KEY_RECORD, shared);
			piece->twin->twin = piece;
		}
		record += size;
	}
}

static bool claim(Ledger *ledger, const char *bytes, size_t size, uint64_t kind, Receipt *receipt)
{
	Piece wanted = { .key = XXH3_128bits_withSeed(bytes, size, kind) };
	Piece *first = g_hash_table_lookup(ledger->pieces, &wanted);
	Piece *piece = first;
	while (piece && !piece->receipt)
		piece = piece->next;
	*receipt = piece ? *piece->receipt : (Receipt){ 0 };
	if (!piece)
		return false;

	*piece->receipt = (Receipt){ .run = receipt->run };
	piece->receipt = NULL;
	if (piece->twin)
		piece->twin->receipt = NULL;
	first->next = piece->next;
	return true;
}

void ledger_claim_share(Ledger *ledger, const Entry *share, Receipt *receipt)
{
	claim(ledger, share->records, share->size, KEY_SHARE + (uint64_t)share->thread, receipt);
}

void ledger_claim_element(Ledger *ledger, const char *record, size_t size, bool has_namesakes,
			  Receipt *receipt)
{
	size_t length = strlen(record);
	bool has_fields = size > length + 1;
	if (has_fields && (claim(ledger, record, size, KEY_RECORD, receipt) || has_namesakes))
		return;
	claim(ledger, record, length, KEY_ELEMENT, receipt);
}
