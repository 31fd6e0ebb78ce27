#include "source/manifest.h"

#include "base/strlist.h"

#include <string.h>

enum {
	PAGE_SIZE_GOAL = 256 * 1024,
	DESCRIPTION_GOAL = 1000,
	LEB_BITS = 7,
	LEB_MORE = 0x80,
	LEB_LONGEST = 10,
	ENTRY_NUMBERS = 8,
};

struct Manifest {
	GString *open;   /* the page being written */
	GQueue unstored; /* of GBytes */
	GQueue stored;
	size_t offset; /* in the first stored page */
	size_t backlog;
	int64_t count;
};

static char *put_number(char *at, uint64_t number)
{
	for (; number >= LEB_MORE; number >>= LEB_BITS)
		*at++ = (char)(number | LEB_MORE);
	*at++ = (char)number;
	return at;
}

/* Moves *at past `end` if the number does not end in time. */
static int64_t get_number(const guint8 *page, size_t *at, size_t end)
{
	uint64_t number = 0;
	for (int shift = 0; *at < end && shift < 63; shift += LEB_BITS) {
		guint8 byte = page[(*at)++];
		number |= (uint64_t)(byte & ~LEB_MORE) << shift;
		if (!(byte & LEB_MORE))
			return (int64_t)number;
	}
	*at = end + 1;
	return 0;
}

bool page_next(GBytes *page, size_t *offset, Entry *entry)
{
	gsize end;
	const guint8 *bytes = g_bytes_get_data(page, &end);
	size_t at = *offset;
	*entry = (Entry){ .number = get_number(bytes, &at, end) };
	int64_t thread = get_number(bytes, &at, end) - 1;
	entry->thread = (int)thread;
	entry->count = (size_t)get_number(bytes, &at, end);
	entry->size = (size_t)get_number(bytes, &at, end);
	entry->earlier.run = get_number(bytes, &at, end);
	if (entry->earlier.run) {
		int64_t task = get_number(bytes, &at, end);
		entry->earlier.task = task / 2;
		entry->earlier.in_doubt = task % 2;
		entry->earlier.offset = get_number(bytes, &at, end);
		entry->earlier.size = get_number(bytes, &at, end);
	}
	if (at > end || thread > G_MAXINT || entry->size > end - at || entry->count > entry->size ||
	    (entry->size && bytes[at + entry->size - 1] != '\0'))
		return false;
	entry->records = (const char *)bytes + at;
	*offset = at + entry->size;
	return true;
}

void records_describe(GString *out, const char *records, size_t size, size_t count)
{
	if (count <= 1) {
		g_string_append_len(out, records, (gssize)strnlen(records, size));
		return;
	}
	size_t strings = 0;
	for (size_t i = 0; i < size; i++)
		strings += records[i] == '\0';

	size_t start = out->len;
	size_t shown = 0;
	for (; shown < count && out->len - start < DESCRIPTION_GOAL; shown++) {
		g_string_append(out, shown ? "," : "");
		g_string_append(out, records);
		records = strlist_skip(records, strings / count);
	}
	if (shown < count)
		g_string_append_printf(out, " and %zu more", count - shown);
}

Manifest *manifest_new(void)
{
	return g_new0(Manifest, 1);
}

static void drop_pages(GQueue *pages)
{
	while (pages->head)
		g_bytes_unref(g_queue_pop_head(pages));
}

static void close_page(Manifest *manifest)
{
	if (!manifest->open)
		return;
	/* A copy, because the string has up to twice the room that it needs. */
	g_queue_push_tail(&manifest->unstored, g_bytes_new(manifest->open->str, manifest->open->len));
	g_string_free(g_steal_pointer(&manifest->open), true);
}

void manifest_free(Manifest *manifest)
{
	if (!manifest)
		return;
	close_page(manifest);
	drop_pages(&manifest->unstored);
	drop_pages(&manifest->stored);
	g_free(manifest);
}

static void append(Manifest *manifest, const Entry *entry, int64_t number)
{
	char head[ENTRY_NUMBERS * LEB_LONGEST];
	char *end = put_number(head, (uint64_t)number);
	end = put_number(end, (uint64_t)entry->thread + 1);
	end = put_number(end, entry->count);
	end = put_number(end, entry->size);
	end = put_number(end, (uint64_t)entry->earlier.run);
	if (entry->earlier.run) {
		end = put_number(end, (uint64_t)entry->earlier.task * 2 + entry->earlier.in_doubt);
		end = put_number(end, (uint64_t)entry->earlier.offset);
		end = put_number(end, (uint64_t)entry->earlier.size);
	}
	if (!manifest->open)
		manifest->open = g_string_new(NULL);
	g_string_append_len(manifest->open, head, end - head);
	g_string_append_len(manifest->open, entry->records, (gssize)entry->size);
	if (manifest->open->len >= PAGE_SIZE_GOAL)
		close_page(manifest);
}

void manifest_add(Manifest *manifest, const Entry *entry)
{
	append(manifest, entry, ++manifest->count);
}

void manifest_add_page(Manifest *manifest, GBytes *page)
{
	manifest->backlog += g_bytes_get_size(page);
	g_queue_push_tail(&manifest->stored, g_bytes_ref(page));
}

int64_t manifest_count(const Manifest *manifest)
{
	return manifest->count;
}

bool manifest_visit(Manifest *manifest, EntryVisitor visit, void *context, GError **error)
{
	close_page(manifest);
	Entry entry;
	for (const GList *link = manifest->unstored.head; link; link = link->next)
		for (size_t offset = 0; page_next(link->data, &offset, &entry);)
			if (!visit(&entry, context, error))
				return false;
	return true;
}

typedef struct {
	double weight;
	GBytes *page;
	size_t offset;
} Place;

static int heaviest_first(const void *a, const void *b)
{
	double first = ((const Place *)a)->weight;
	double second = ((const Place *)b)->weight;
	return (first < second) - (first > second);
}

void manifest_sort(Manifest *manifest, EntryWeigher weigh, void *context)
{
	close_page(manifest);
	GQueue pages = manifest->unstored;
	g_queue_init(&manifest->unstored);

	g_autoptr(GArray) places = g_array_sized_new(false, false, sizeof(Place), (guint)manifest->count);
	Entry entry;
	for (const GList *link = pages.head; link; link = link->next) {
		for (size_t at = 0, next = 0; page_next(link->data, &next, &entry); at = next) {
			Place place = { weigh(&entry, context), link->data, at };
			g_array_append_val(places, place);
		}
	}
	g_array_sort(places, heaviest_first);
	for (guint i = 0; i < places->len; i++) {
		Place *place = &g_array_index(places, Place, i);
		if (page_next(place->page, &place->offset, &entry))
			append(manifest, &entry, entry.number);
	}
	drop_pages(&pages);
}

GBytes *manifest_take_page(Manifest *manifest)
{
	close_page(manifest);
	GBytes *page = g_queue_pop_head(&manifest->unstored);
	if (page)
		manifest_add_page(manifest, page);
	return page;
}

bool manifest_take(Manifest *manifest, Entry *entry)
{
	while (manifest->stored.head) {
		if (page_next(manifest->stored.head->data, &manifest->offset, entry))
			return true;
		g_autoptr(GBytes) used = g_queue_pop_head(&manifest->stored);
		manifest->backlog -= g_bytes_get_size(used);
		manifest->offset = 0;
	}
	return false;
}

size_t manifest_backlog(const Manifest *manifest)
{
	return manifest->backlog;
}
