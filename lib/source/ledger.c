#include "source/ledger.h"

#include "base/strlist.h"

#include <string.h>
#include <xxhash.h>

/* An earlier task. */
typedef struct {
	Receipt receipt;
	size_t elements;
	size_t claimed;
} Deed;

/* One piece of completed work. Pieces with one key form a queue, which its first piece stands for. */
typedef struct Piece {
	XXH128_hash_t key;
	Deed *deed; /* NULL once it is claimed */
	struct Piece *next;
	struct Piece *last;
	struct Piece *twin; /* the same work, under its other key */
} Piece;

/* An element with attributes, as a run has listed it. */
typedef struct {
	XXH128_hash_t key;
	XXH64_hash_t record;
	int64_t run;
	bool has_namesakes;
} Listing;

struct Ledger {
	GHashTable *listings; /* a set */
	GHashTable *pieces;   /* a set */
	GPtrArray *owned;
	GHashTable *torn; /* the deeds with output of which only a part is claimed */
};

/* Seeds, so that keys of different kinds never meet. A share's is its thread, counted from the last. */
enum {
	KEY_ELEMENT,
	KEY_RECORD,
	KEY_SHARE,
};

/* A piece and a listing both begin with their key. */
static guint key_hash(const void *key)
{
	return (guint)((const XXH128_hash_t *)key)->low64;
}

static gboolean key_equal(const void *a, const void *b)
{
	return XXH128_isEqual(*(const XXH128_hash_t *)a, *(const XXH128_hash_t *)b);
}

Ledger *ledger_new(void)
{
	Ledger *ledger = g_new(Ledger, 1);
	ledger->pieces = g_hash_table_new(key_hash, key_equal);
	ledger->listings = g_hash_table_new_full(key_hash, key_equal, g_free, NULL);
	ledger->owned = g_ptr_array_new_with_free_func(g_free);
	ledger->torn = g_hash_table_new(NULL, NULL);
	return ledger;
}

void ledger_free(Ledger *ledger)
{
	if (!ledger)
		return;
	g_hash_table_unref(ledger->pieces);
	g_hash_table_unref(ledger->listings);
	g_ptr_array_unref(ledger->owned);
	g_hash_table_unref(ledger->torn);
	g_free(ledger);
}

static Piece *enter(Ledger *ledger, const char *bytes, size_t size, uint64_t kind, Deed *deed)
{
	Piece *piece = g_new(Piece, 1);
	*piece = (Piece){ .key = XXH3_128bits_withSeed(bytes, size, kind), .deed = deed, .last = piece };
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
	Deed *shared = g_new(Deed, 1);
	*shared = (Deed){ *receipt, entry->thread == ANY_THREAD ? entry->count : 1, 0 };
	g_ptr_array_add(ledger->owned, shared);
	if (entry->thread != ANY_THREAD) {
		enter(ledger, entry->records, entry->size, KEY_SHARE + (uint64_t)entry->thread, shared);
		return;
	}
	for (const char *record = entry->records; record < entry->records + entry->size;) {
		size_t size = (size_t)(strlist_skip(record, width) - record);
		Piece *piece = enter(ledger, record, strlen(record), KEY_ELEMENT, shared);
		if (width > 1) {
			piece->twin = enter(ledger, record, size, KEY_RECORD, shared);
			piece->twin->twin = piece;
		}
		record += size;
	}
}

static void note_record(Ledger *ledger, const char *record, size_t size, int64_t run)
{
	Listing now = { XXH3_128bits(record, strlen(record)), XXH3_64bits(record, size), run, false };
	Listing *listing = g_hash_table_lookup(ledger->listings, &now);
	if (listing) {
		now.has_namesakes =
			listing->has_namesakes || (listing->run == run && listing->record != now.record);
		*listing = now;
		return;
	}
	listing = g_new(Listing, 1);
	*listing = now;
	g_hash_table_add(ledger->listings, listing);
}

void ledger_note_listed(Ledger *ledger, const Entry *entry, size_t width, int64_t run)
{
	if (width == 1 || entry->thread != ANY_THREAD)
		return;
	for (const char *record = entry->records, *next; record < entry->records + entry->size;
	     record = next) {
		next = strlist_skip(record, width);
		note_record(ledger, record, (size_t)(next - record), run);
	}
}

bool ledger_knows_namesakes(const Ledger *ledger, const char *element)
{
	XXH128_hash_t key = XXH3_128bits(element, strlen(element));
	const Listing *listing = g_hash_table_lookup(ledger->listings, &key);
	return listing && listing->has_namesakes;
}

bool ledger_has_record(const Ledger *ledger, const char *record, size_t size)
{
	XXH128_hash_t key = XXH3_128bits_withSeed(record, size, KEY_RECORD);
	return g_hash_table_contains(ledger->pieces, &key);
}

static bool claim(Ledger *ledger, const char *bytes, size_t size, uint64_t kind, Receipt *receipt)
{
	Piece wanted = { .key = XXH3_128bits_withSeed(bytes, size, kind) };
	Piece *first = g_hash_table_lookup(ledger->pieces, &wanted);
	Piece *piece = first;
	while (piece && !piece->deed)
		piece = piece->next;
	*receipt = (Receipt){ 0 };
	if (!piece)
		return false;

	Deed *deed = g_steal_pointer(&piece->deed);
	*receipt = deed->claimed++ ? (Receipt){ .run = deed->receipt.run, .in_doubt = deed->receipt.in_doubt }
				   : deed->receipt;
	if (deed->claimed < deed->elements && deed->receipt.size > 0)
		g_hash_table_add(ledger->torn, deed);
	else if (deed->elements > 1)
		g_hash_table_remove(ledger->torn, deed);
	if (piece->twin)
		piece->twin->deed = NULL;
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

bool ledger_check_whole(const Ledger *ledger, GError **error)
{
	return !ledger || g_hash_table_size(ledger->torn) == 0 ||
	       error_set(error, ERROR_INPUT,
			 "--once: the list has only a part of a batch that was completed under this key, and "
			 "that "
			 "batch's output cannot be split: give the whole list, or another key");
}
