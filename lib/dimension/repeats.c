#include "dimension/records.h"

#include <string.h>
#include <xxhash.h>

enum {
	SLOTS_PER_ROW = 32,
	SLOTS_PER_WORD = 32,
};

/* Two bits for each slot: the low one says that a row fell on it, the high one that a second did. */
static uint64_t first_bit(uint32_t slot)
{
	return (uint64_t)1 << (slot % SLOTS_PER_WORD * 2);
}

/* Sets each row's entry to whether its value may occur twice. In a list of distinct values that leaves about
 * 3% for the hash table, whose growth and cache misses would otherwise cost more than reading the list. */
static void sieve(const ElementList *list, size_t cell, uint32_t *rows)
{
	size_t count = records_count(list);
	g_autofree uint64_t *words = g_new0(uint64_t, count * SLOTS_PER_ROW / SLOTS_PER_WORD + 1);
	for (size_t row = 0; row < count; row++) {
		const char *value = records_cell(list, row, cell);
		rows[row] =
			(uint32_t)(((XXH64(value, strlen(value), 0) >> 32) * count * SLOTS_PER_ROW) >> 32);
	}
	for (size_t row = 0; row < count; row++) {
		uint64_t *word = &words[rows[row] / SLOTS_PER_WORD];
		*word |= first_bit(rows[row]) | (*word & first_bit(rows[row])) << 1;
	}
	for (size_t row = 0; row < count; row++)
		rows[row] = (words[rows[row] / SLOTS_PER_WORD] & first_bit(rows[row]) << 1) != 0;
}

static guint hash_value(gconstpointer value)
{
	return (guint)XXH64(value, strlen(value), 0);
}

uint32_t *records_group(const ElementList *list, size_t cell, size_t *group_count)
{
	uint32_t *groups = g_new(uint32_t, records_count(list) + 1);
	sieve(list, cell, groups);
	g_autoptr(GHashTable) firsts = g_hash_table_new(hash_value, g_str_equal);
	uint32_t next = 0;
	for (size_t row = 0; row < records_count(list); row++) {
		const char *value = groups[row] ? records_cell(list, row, cell) : NULL;
		const uint32_t *first = value ? g_hash_table_lookup(firsts, value) : NULL;
		groups[row] = first ? *first : next++;
		if (value && !first)
			g_hash_table_insert(firsts, (char *)value, &groups[row]);
	}
	*group_count = next;
	return groups;
}

/* Makes the first row of each group an element. Takes `groups`. */
static ElementList *keep_firsts(ElementList *list, uint32_t *groups, size_t count)
{
	if (count == records_count(list)) {
		g_free(groups);
		return list;
	}
	g_free(list->row_of_element);
	g_free(list->element_of_row);
	list->row_of_element = g_new(uint32_t, count);
	list->element_of_row = groups;
	list->element_count = 0;
	for (uint32_t row = 0; row < records_count(list); row++)
		if (groups[row] == list->element_count)
			list->row_of_element[list->element_count++] = row;
	return list;
}

ElementList *element_list_unique(ElementList *list)
{
	if (list->row_of_element)
		return list;
	size_t count;
	uint32_t *groups = records_group(list, 0, &count);
	return keep_firsts(list, groups, count);
}

ElementList *element_list_unique_to_tm1(ElementList *list)
{
	uint32_t *groups = g_new0(uint32_t, records_count(list) + 1);
	g_autoptr(GHashTable) firsts = g_hash_table_new_full(hash_value, g_str_equal, g_free, NULL);
	for (size_t row = 0; row < records_count(list); row++) {
		g_autofree char *name = tm1_name_fold(records_cell(list, row, 0));
		const uint32_t *first = g_hash_table_lookup(firsts, name);
		groups[row] = first ? *first : g_hash_table_size(firsts);
		if (!first)
			g_hash_table_insert(firsts, g_steal_pointer(&name), &groups[row]);
	}
	return keep_firsts(list, groups, g_hash_table_size(firsts));
}
