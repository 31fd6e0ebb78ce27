#include "support.h"

#include "dimension/allocation.h"

static ElementList *load_table(const char *table)
{
	return element_list_unique(load(&(Case){ .spec = { CSV(table) } }, 1, NULL));
}

/* Takes `list`. A share is shown as its elements, its weight if there is one, and a bar. */
static void check_shares(ElementList *list, size_t workers, AllocationRule rule, const char *by,
			 const char *weight, const char *expected)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Allocation) allocation = allocation_new(list, workers, rule, by, weight, &error);
	g_autoptr(GString) result = g_string_new(NULL);
	for (size_t i = 0; allocation && i < workers; i++) {
		const Share *share = &allocation->shares[i];
		for (size_t member = 0; member < share->count; member++)
			g_string_append(result, element_list_record(list, share->members[member], NULL));
		g_string_append_printf(result, weight ? "=%g|" : "|", share->weight);
	}
	element_list_free(list);
	assert_outcome(result->str, error, expected);
}

static void check_weights(const char *table, const char *expected)
{
	check_shares(load_table(table), 2, ALLOCATE_ROUND_ROBIN, NULL, "w", expected);
}

static const char LETTERS[] = "Region\nA\nB\nC\nD\nE\nF\nG\nH\nI\nJ\n";

TEST(round_robin_and_blocks_follow_the_list)
{
	check_shares(load_table(LETTERS), 3, ALLOCATE_ROUND_ROBIN, NULL, NULL, "ADGJ|BEH|CFI|");
	check_shares(load_table(LETTERS), 3, ALLOCATE_BLOCK, NULL, NULL, "ABCD|EFG|HIJ|");
}

/* XXH64 gives 0xd24ec4f1a98c6e5b for "a" and 0x44bc2cf5ad770999 for "abc". */
TEST(the_hash_never_changes)
{
	g_autoptr(ElementList) list = load_table("Region\na\nabc\n");
	g_autoptr(Allocation) allocation = allocation_new(list, 4096, ALLOCATE_HASH, NULL, NULL, NULL);
	assert_int_equal(allocation->shares[0xe5b].count, 1);
	assert_int_equal(allocation->shares[0x999].count, 1);
}

TEST(by_deals_the_values)
{
	const char *table = "Region,To\nA,a\nB,a\nC,a\nD,d\nE,d\nF,d\nG,d\nH,h\nI,h\nJ,h\nK,h\nL,h\nM,m\n";
	check_shares(load_table(table), 3, ALLOCATE_ROUND_ROBIN, "to", NULL, "ABCM|DEFG|HIJKL|");
	check_shares(load_table(LETTERS), 2, ALLOCATE_BLOCK, "Region", NULL, "ABCDE|FGHIJ|");
}

TEST(a_cross_product_is_dealt_by_a_dimension_and_weighed_by_an_attribute)
{
	Case cases[] = { { .spec = { CSV("Region,w\na,1\nb,5\n") } },
			 { .spec = { .name = "Y", .range = "1..2" } } };
	check_shares(load(cases, 2, NULL), 2, ALLOCATE_BALANCED, "Region", "w", "b\t1b\t2=10|a\t1a\t2=2|");
	cases[0].spec.command = "Region,w\na,1\nb,x\n";
	check_shares(load(cases, 2, NULL), 2, ALLOCATE_BALANCED, NULL, "w", "!--from-command:3: the weight");
}

TEST(balanced_puts_the_heaviest_on_the_lightest_share)
{
	check_shares(load_table("Region,w\na,2\nb,7\nc,3\nd,4\n"), 2, ALLOCATE_BALANCED, NULL, "w",
		     "ab=9|cd=7|");
	check_shares(load_table("Region,w\na,0\nb,0\n"), 2, ALLOCATE_BALANCED, NULL, "w", "a=0|b=0|");
}

TEST(weights_are_read_only_when_their_meaning_is_sure)
{
	check_weights("Region;w\na;1,5\nb;1.234\n", "a=1.5|b=1234|");
	check_weights("Region,w\na,\"1,234\"\nb,\"2,000.5\"\n", "a=1234|b=2000.5|");
	check_weights("Region,w\na,1.234\nb,1e3\n", "a=1.234|b=1000|");
	check_weights("Region,w\na,1\nb,\"1,234\"\n", "!:3: the weight \"1,234\" in w could");
	check_weights("Region;w\na;1.234\n", "!could have decimals");
	check_weights("Region;w\na;1.5\nb;2,5\n", "!another decimal mark");
	check_weights("Region,w\na,-1\n", "!is negative");
	check_weights("Region,w\na,nan\n", "!is not a number");
}

TEST(repeats_add_their_weights_and_must_agree_on_by)
{
	const char *sales = "Region,w\na,1\nb,2\na,4\n";
	check_weights(sales, "a=5|b=2|");
	check_shares(load_table(sales), 2, ALLOCATE_BLOCK, "w", NULL,
		     "!:4: --by w: \"a\" has \"4\" here and \"1\"");
	Case twice = { .spec = { CSV("Region,Up,w\na,x,3\na,y,3\n"), .parent = "Up" } };
	check_shares(load(&twice, 1, NULL), 1, ALLOCATE_BALANCED, NULL, "w", "a=3|");
}

static void check_partition(const ElementList *list, size_t workers, AllocationRule rule, const char *by)
{
	g_autoptr(Allocation) allocation = allocation_new(list, workers, rule, by, "w", NULL);
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	const Share *homes[256] = { 0 };
	for (const Share *share = allocation->shares; share < allocation->shares + workers; share++)
		for (size_t i = 0; i < share->count; i++) {
			const char *element = element_list_record(list, share->members[i], NULL);
			guchar group = (guchar)element[strlen(element) + 1];
			assert_true(g_hash_table_add(seen, (char *)element));
			assert_true(i == 0 || share->members[i - 1] < share->members[i]);
			assert_true(!by || !homes[group] || homes[group] == share);
			homes[group] = share;
		}
	assert_int_equal(g_hash_table_size(seen), element_list_count(list));
}

static ElementList *random_list(GRand *random, int count)
{
	g_autoptr(GString) table = g_string_new("Region,g,w\n");
	for (int i = 0; i < count; i++) {
		int group = 'a' + g_rand_int_range(random, 0, 9);
		for (int repeats = g_rand_int_range(random, 1, 3); repeats > 0; repeats--)
			g_string_append_printf(table, "e%d,%c,%d\n", i, group,
					       g_rand_int_range(random, 0, 50));
	}
	g_autoptr(GPtrArray) where = g_ptr_array_new();
	g_ptr_array_add(where, "Region=*");
	DimensionSpec spec = { .name = "Region", CSV(table->str), .where = where };
	return element_list_unique(
		dimension_load(&spec, 1, 0, &(Providers){ .run_command = print_script }, NULL));
}

TEST(shares_are_disjoint_cover_the_list_and_keep_groups_whole)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (int count = 0; count < 5000; count += count < 40 ? 1 : count) {
		g_autoptr(ElementList) list = random_list(random, count);
		assert_int_equal(element_list_count(list), count);
		for (size_t workers = 1; workers <= 7; workers++)
			for (AllocationRule rule = ALLOCATE_ROUND_ROBIN; rule < ALLOCATE_SELF; rule++) {
				check_partition(list, workers, rule, NULL);
				check_partition(list, workers, rule, "g");
			}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(round_robin_and_blocks_follow_the_list),
		cmocka_unit_test(the_hash_never_changes),
		cmocka_unit_test(by_deals_the_values),
		cmocka_unit_test(a_cross_product_is_dealt_by_a_dimension_and_weighed_by_an_attribute),
		cmocka_unit_test(balanced_puts_the_heaviest_on_the_lightest_share),
		cmocka_unit_test(weights_are_read_only_when_their_meaning_is_sure),
		cmocka_unit_test(repeats_add_their_weights_and_must_agree_on_by),
		cmocka_unit_test(shares_are_disjoint_cover_the_list_and_keep_groups_whole),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
