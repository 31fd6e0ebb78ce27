#include "support.h"

#include <glib/gstdio.h>

TEST(comma_lists_are_trimmed_and_keep_repeats)
{
	CHECK("A|b c|A|", NULL, .elements = " A, b c,,A,");
	CHECK("!no elements", NULL, .elements = "");
	CHECK("!-0", NULL, .elements = "a\nb");
	CHECK("!2 of the 3", NULL, .elements = "a,b", .min_elements = 3);
}

TEST(ranges_include_both_ends)
{
	CHECK("08|09|10|", NULL, .range = "08..10");
	CHECK("9|10|", NULL, .range = "9..10");
	CHECK("-1|0|1|", NULL, .range = "-1..1");
	CHECK("2025-12|2026-01|", NULL, .range = "2025-12..2026-01");
	CHECK("2024-02-28|2024-02-29|2024-03-01|", NULL, .range = "2024-02-28..2024-03-01");
}

TEST(bad_ranges_are_refused)
{
	CHECK("!write 1..3", NULL, .range = "3..1");
	CHECK("!\"2026-02-30\" is not", NULL, .range = "2026-02-01..2026-02-30");
	CHECK("!\"2026-13\" is not", NULL, .range = "2026-01..2026-13");
	CHECK("!both", NULL, .range = "1..2026-01");
	CHECK("!write 1..12", NULL, .range = "1-5");
	CHECK("!limit", NULL, .range = "-999999999999999999..999999999999999999");
}

TEST(options_that_a_source_cannot_use_are_refused)
{
	CHECK("!--column", NULL, .range = "1..2", .column = "x");
	CHECK("!--where", "a=b", .command = "x");
	CHECK("!--under", NULL, CSV("Region\nx"), .under = "x");
	CHECK("!--encoding", NULL, .elements = "x", .encoding = "latin1");
}

TEST(a_file_is_read_by_its_extension)
{
	g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
	g_autofree char *path = g_build_filename(folder, "REGIONS.CSV", NULL);
	CHECK("!cannot open", NULL, .file = path);
	assert_true(g_file_set_contents(path,
					"x;Region\n1;S\xFC"
					"d\n",
					-1, NULL));
	CHECK("Süd|", NULL, .file = path, .encoding = "windows-1252");
	CHECK("!REGIONS.CSV:2: the text is not valid", NULL, .file = path);
	assert_int_equal(g_remove(path) + g_rmdir(folder), 0);
}

TEST(a_cross_product_runs_its_last_dimension_fastest)
{
	Case cases[] = { { .spec = { .elements = "N,S" } }, { .spec = { .name = "Year", .range = "1..2" } } };
	check_product(cases, 2, "N\t1|N\t2|S\t1|S\t2|");
	cases[0].spec.elements = "a\tb";
	check_product(cases, 2, "!has a tab");
	cases[0].spec = (DimensionSpec){ .range = "1..10000" };
	cases[1].spec.range = "1..10000";
	check_product(cases, 2, "!limit");
}

TEST(clashing_attributes_take_their_dimensions_name)
{
	static const char record[] = "N\t26\0N\0"
				     "26\0Ann\0"
				     "5\0Bo";
	Case cases[] = { { .spec = { CSV("Owner,Region,Size\nAnn,N,5") } },
			 { .spec = { .name = "Year", CSV("Year,owner\n26,Bo") } } };
	g_autoptr(ElementList) list = load(cases, 2, NULL);
	g_autofree char *fields = g_strjoinv(" ", (char **)element_list_fields(list));
	assert_string_equal(fields, "Region Year Region.Owner Size Year.owner");
	size_t size;
	assert_memory_equal(element_list_record(list, 0, &size), record, sizeof record);
	assert_int_equal(size, sizeof record);
}

TEST(an_architect_export_yields_its_leaves_once)
{
	const char *cma =
		"N,North\nS,Note\nC,Empty\nC,All\n,Eu rope,1\n,north,1\nC,Europe\n,NORTH,1\n,South,1\n";
	CHECK("North|Note|South|", NULL, .format = FORMAT_CMA, .command = cma);
	CHECK("North|South|", NULL, .format = FORMAT_CMA, .command = cma, .under = "all");
	CHECK("a,b|", NULL, .format = FORMAT_CMA, .command = "Title\n\nN;a,b\n");
	CHECK("5\" disk|b|", NULL, .format = FORMAT_CMA, .command = "N,5\" disk\nN,b\n");
	CHECK("!:1: a quote", NULL, .format = FORMAT_CMA, .command = "N,\"a\nN,b\n");
	CHECK("!:2: this is not a line", NULL, .format = FORMAT_CMA, .command = "N,a\n,b,1\n");
}

TEST(a_bedrock_export_yields_leaves_with_attributes)
{
	const char *export =
		"\"Export\"\nLine_Type,Element,Value_1,Value_2,Value_3\nA,Zone,S\nE,All,Type-C,Index-1\n"
		"E,a,Type-N,Index-2\nP,a,Parent-All,Type-C,Weight-1\nV,a,Attr Name-Zone,Attr Value-x\n"
		"E,b,Type-N,Index-3\n";
	const char *legacy = "E,All,C,1\nE,a,N,2\nP,a,All,C,1\nE,b,N,3\nV,b,Zone,x\n";
	CHECK("a|b|", NULL, .format = FORMAT_BEDROCK, .command = export);
	CHECK("a|", "zone=x", .format = FORMAT_BEDROCK, .command = export);
	CHECK("a|", NULL, .format = FORMAT_BEDROCK, .command = legacy, .under = "All");
	CHECK("b|", "Zone=x", .format = FORMAT_BEDROCK, .command = legacy);
	CHECK("!--format bedrock", NULL, .name = "element", CSV(export));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(comma_lists_are_trimmed_and_keep_repeats),
		cmocka_unit_test(ranges_include_both_ends),
		cmocka_unit_test(bad_ranges_are_refused),
		cmocka_unit_test(options_that_a_source_cannot_use_are_refused),
		cmocka_unit_test(a_file_is_read_by_its_extension),
		cmocka_unit_test(a_cross_product_runs_its_last_dimension_fastest),
		cmocka_unit_test(clashing_attributes_take_their_dimensions_name),
		cmocka_unit_test(an_architect_export_yields_its_leaves_once),
		cmocka_unit_test(a_bedrock_export_yields_leaves_with_attributes),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
