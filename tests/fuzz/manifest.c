/* Any bytes as a page of a manifest. An entry that is found can be described, and written and read again. */
#include "support.h"

#include "source/manifest.h"

static void check_entry(const Entry *entry)
{
	g_autoptr(GString) description = g_string_new(NULL);
	records_describe(description, entry->records, entry->size, entry->count);

	Manifest *manifest = manifest_new();
	manifest_add(manifest, entry);
	g_bytes_unref(manifest_take_page(manifest));
	Entry again;
	g_assert_true(manifest_take(manifest, &again));
	g_assert_true(again.thread == entry->thread && again.count == entry->count &&
		      again.size == entry->size);
	g_assert_true(memcmp(again.records, entry->records, entry->size) == 0);
	const Receipt *before = &entry->earlier, *after = &again.earlier;
	g_assert_true(after->run == before->run && after->task == before->task &&
		      after->in_doubt == before->in_doubt && after->offset == before->offset &&
		      after->size == before->size);
	g_assert_false(manifest_take(manifest, &again));
	manifest_free(manifest);
}

void fuzz(Bytes input)
{
	g_autoptr(GBytes) page = g_bytes_new_static(input.bytes, input.size);
	Entry entry;
	for (size_t offset = 0; page_next(page, &offset, &entry);)
		check_entry(&entry);
}
