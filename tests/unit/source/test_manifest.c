#include "source/manifest.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum {
	/* Several pages of them. */
	ENTRIES = 30000,
	RECORD_ROOM = 32,
};

static Entry sample(int number, char records[RECORD_ROOM])
{
	int length = g_snprintf(records, RECORD_ROOM, "element %d", number);
	bool empty = number % 5 == 0;
	Receipt earlier = { number, number % 2, 1, INT64_MAX - number, (int64_t)number << 32 };
	return (Entry){ number,  number % 300 - 1,
			records, empty ? 0 : (size_t)length + 1,
			!empty,  number % 3 ? (Receipt){ 0 } : earlier };
}

static void assert_sample(const Entry *entry, int number)
{
	char records[RECORD_ROOM];
	Entry expected = sample(number, records);
	assert_int_equal(entry->number, number);
	assert_int_equal(entry->thread, expected.thread);
	assert_int_equal(entry->count, expected.count);
	assert_int_equal(entry->size, expected.size);
	assert_memory_equal(entry->records, records, expected.size);
	assert_int_equal(entry->earlier.run, expected.earlier.run);
	assert_int_equal(entry->earlier.in_doubt, expected.earlier.in_doubt);
	assert_int_equal(entry->earlier.task, expected.earlier.task);
	assert_int_equal(entry->earlier.offset, expected.earlier.offset);
	assert_int_equal(entry->earlier.size, expected.earlier.size);
}

static Manifest *manifest_of(int count)
{
	Manifest *manifest = manifest_new();
	for (int number = 1; number <= count; number++) {
		char records[RECORD_ROOM];
		Entry entry = sample(number, records);
		entry.number = 0;
		manifest_add(manifest, &entry);
	}
	return manifest;
}

/* What a resume would read. Frees the original. */
static Manifest *store_and_load(Manifest *original)
{
	Manifest *loaded = manifest_new();
	for (GBytes *page; (page = manifest_take_page(original)); g_bytes_unref(page))
		manifest_add_page(loaded, page);
	manifest_free(original);
	return loaded;
}

static void entries_come_back_from_stored_pages_whole_and_in_order(void **state G_GNUC_UNUSED)
{
	Manifest *manifest = manifest_of(ENTRIES);
	Entry entry;
	assert_int_equal(manifest_count(manifest), ENTRIES);
	assert_false(manifest_take(manifest, &entry));
	manifest = store_and_load(manifest);
	assert_true(manifest_backlog(manifest) > 0);
	for (int number = 1; number <= ENTRIES; number++) {
		assert_true(manifest_take(manifest, &entry));
		assert_sample(&entry, number);
	}
	assert_false(manifest_take(manifest, &entry));
	assert_int_equal(manifest_backlog(manifest), 0);
	manifest_free(manifest);
}

static double odd_is_heavy(const Entry *entry, void *context G_GNUC_UNUSED)
{
	return (double)(entry->number % 2);
}

static void sorting_is_stable_and_keeps_the_numbers(void **state G_GNUC_UNUSED)
{
	Manifest *manifest = manifest_of(ENTRIES);
	manifest_sort(manifest, odd_is_heavy, NULL);
	manifest = store_and_load(manifest);
	Entry entry;
	for (int first = 1; first <= 2; first++) {
		for (int number = first; number <= ENTRIES; number += 2) {
			assert_true(manifest_take(manifest, &entry));
			assert_sample(&entry, number);
		}
	}
	assert_false(manifest_take(manifest, &entry));
	manifest_free(manifest);
}

static GBytes *small_page(void)
{
	Manifest *manifest = manifest_of(6);
	GBytes *page = manifest_take_page(manifest);
	manifest_free(manifest);
	return page;
}

static void a_page_that_is_cut_short_yields_only_whole_entries(void **state G_GNUC_UNUSED)
{
	g_autoptr(GBytes) page = small_page();
	for (size_t size = 0; size < g_bytes_get_size(page); size++) {
		g_autoptr(GBytes) cut = g_bytes_new(g_bytes_get_data(page, NULL), size);
		int count = 0;
		Entry entry;
		for (size_t offset = 0; page_next(cut, &offset, &entry);)
			assert_sample(&entry, ++count);
		assert_true(count < 6);
	}
}

static void a_damaged_page_is_never_read_past_its_end(void **state G_GNUC_UNUSED)
{
	g_autoptr(GRand) dice = g_rand_new_with_seed(1);
	g_autoptr(GBytes) page = small_page();
	size_t size = g_bytes_get_size(page);
	for (int round = 0; round < 5000; round++) {
		char *bytes = g_malloc(size);
		memcpy(bytes, g_bytes_get_data(page, NULL), size);
		bytes[g_rand_int(dice) % size] = (char)g_rand_int(dice);
		g_autoptr(GBytes) damaged = g_bytes_new_take(bytes, size);
		Entry entry;
		for (size_t offset = 0; page_next(damaged, &offset, &entry);) {
			g_autoptr(GString) text = g_string_new(NULL);
			assert_true(offset <= size && entry.records + entry.size == bytes + offset);
			records_describe(text, entry.records, entry.size, entry.count);
		}
	}
}

static void a_description_lists_elements_without_attributes_and_counts_the_rest(void **state G_GNUC_UNUSED)
{
	static const char pairs[] = "North\0EU\0South\0AF";
	g_autoptr(GString) text = g_string_new(NULL);
	records_describe(text, pairs, sizeof pairs, 2);
	assert_string_equal(text->str, "North,South");

	g_autoptr(GString) many = g_string_new(NULL);
	for (int i = 0; i < ENTRIES; i++)
		g_string_append_len(many, "x", 2);
	records_describe(g_string_truncate(text, 0), many->str, many->len, ENTRIES);
	assert_true(g_str_has_suffix(text->str, "x,x and 29499 more"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(entries_come_back_from_stored_pages_whole_and_in_order),
		cmocka_unit_test(sorting_is_stable_and_keeps_the_numbers),
		cmocka_unit_test(a_page_that_is_cut_short_yields_only_whole_entries),
		cmocka_unit_test(a_damaged_page_is_never_read_past_its_end),
		cmocka_unit_test(a_description_lists_elements_without_attributes_and_counts_the_rest),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
