#include "support.h"

TEST(tables_as_people_save_them_give_the_clean_result)
{
	static const char *const tables[] = {
		"Region,Size\nN,1\nS,2\n",
		"\xEF\xBB\xBF\"Size\",\" REGION \"\r\n\"1\",\"N\"\r\n\"2\",\"S\"",
		"Region;Size, net\rN;1,5\r;;;\rS;2,5\r",
		"Note\tSize\tRegion\n\t\"1\"\tN\n\"x\"\t\tS\n",
		"sep=|\nRegion|Size\nN|1\nS|2\n",
		"#TYPE Row\nRegion,Size\nN,1\n#TYPE Row\n\xEF\xBB\xBF\"region\",Size\nS,2\n",
		"The \"big\" report\nRegion,,\n\nRegion,Size,\nN\nS,2,,,\n",
		"Report:,Sales\nYear:,2026\n\nRegion,Size,Zone\nN,1,a\nS,2,b\n",
		"Sales\nby Ann\nRegion,Size\nN,1\nS,2\n",
		"SEP=;;\nRegion;Size\nN;1\n\"sep=;\"\nS;2\n",
		"Region, 2026\nRegion;Size\nN;1\nS;2\n",
		"Title\n\nRegion\nN\n\nS\n",
		",Region\n0,N\n1,S\n",
		"Region,Level\nN,Region\nS,\"two\nlines\"\n",
		"Region,Size\nN,1\nS,2\n\nGrand Total,3\n",
		"Region;Size\nN;1.000,5\nS;2\n;1.002,5\n",
	};
	for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
		CHECK("N|S|", NULL, CSV(tables[i]));
}

TEST(broken_tables_are_refused_with_their_line)
{
	CHECK("!:2: there is no column \"Region\"; the columns are Name, Size", NULL,
	      CSV("Title\nName;Size\na,b,c;1,5\n"));
	CHECK("!:1: there is no column", NULL, CSV("Name,Level\nN,Region\nP,City\n"));
	CHECK("!--format lines", NULL, .name = "element", CSV("N\nS\n"));
	CHECK("!:4: a quote is left open", NULL, CSV("Region,x\nN,\"a\nb\"\n\"S,1\nW,2\n"));
	CHECK("!:2: the row has 3 cells", NULL, CSV("Region,x\nN,S,1\n"));
	CHECK("!:2: the row has 2 cells", NULL, CSV("Region\nName;Size\nN;1\n"));
	CHECK("!:2: the row has 2 cells", NULL, CSV("Region,\nName,Size\nN,1\n"));
	CHECK("!two columns", NULL, CSV("Region,x,X\nN,1,2\n"));
	CHECK("!:3: the header comes again", NULL, CSV("Region,x\nN,1\nx,Region\n2,S\n"));
	CHECK("!could be the header", NULL, CSV("By,Region\n\nRegion,Size\nN,1\n"));
	CHECK("!workbook", NULL, CSV("PK\3\4rest"));
}

TEST(data_is_never_skipped_as_a_title_or_a_directive)
{
	CHECK("!:4: both this and line 1", NULL, CSV("Region\nN\nS\nRegion, Inc\nW\n"));
	CHECK("!:4: both this and line 1", NULL, CSV("Region\nN\n\nRegion, Inc\nW, Inc\n"));
	CHECK("!:2: both this and line 1", NULL, CSV("Region\nRegion, Inc\nW\n"));
	CHECK("!:1: there is no column", NULL, CSV("Key,Sum\nN,5\nS,7\nRegion,9,late\nW,3,late\n"));
	CHECK("!:1: there is no column", NULL, CSV("Key;Sum\nN;5\nRegion, Inc;9\n"));
	CHECK("!:1: there is no column", NULL, CSV("Name\nN\nRegion\nW\n"));
	CHECK("!:4: both this and line 1", NULL, CSV("Key,Sum\nN,5\n\nRegion,9,late\nW,3\n"));
	CHECK("N|sep=9|", NULL, CSV("Region\nN\nsep=9\n"));
}

TEST(a_quote_in_the_midst_of_a_cell_is_text)
{
	CHECK("27\" screen|The \"big\" one|", NULL, CSV("Region\tx\n27\" screen\t1\nThe \"big\" one\t2\n"));
	CHECK("!:2: a quote", NULL, CSV("Region,x\n=\"007\",1\n"));
	CHECK("!:2: a quote", NULL, CSV("Region,x\n5\" disk,\"a,b\"\n"));
}

TEST(a_line_break_in_an_element_needs_nul_separation)
{
	CHECK("!:2: \"a b\" has a line break", NULL, CSV("Region\n\"a\nb\"\n"));
	CHECK("a\nb|", NULL, CSV("Region\n\"a\nb\"\n"), .nul_separated = true);
}

TEST(a_doubtful_row_is_refused_and_both_ways_out_work)
{
	static const char *const rows[][2] = {
		{ "Total", "Total,9" }, { "Summe:", "Summe:,9" },          { "Total Wine", "Total Wine,9" },
		{ "All", "All,350" },   { "Source: SAP", "Source: SAP," }, { "Draft", "\nDraft," },
		{ "Secret", "Secret" }, { "S Total", "S Total,250" },      { "Region", "Region,9" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
		g_autofree char *table = g_strconcat("Region,Size\nN,100\nS,250\n", rows[i][1], NULL);
		g_autofree char *without = g_strconcat("Region!=", rows[i][0], NULL);
		g_autofree char *advice = g_strconcat("!--where '", without, "'", NULL);
		g_autofree char *all = g_strconcat("N|S|", rows[i][0], "|", NULL);
		CHECK(advice, NULL, CSV(table));
		CHECK("N|S|", without, CSV(table));
		CHECK(all, "Region=*", CSV(table));
	}
	CHECK("!--where 'Region!='", NULL, CSV("Region,Size\nN,1\n,7\nS,2\n"));
	CHECK("N|S|", "Region!=", CSV("Region,Size\nN,1\n,7\nS,2\n"));
}

TEST(ordinary_last_rows_are_elements)
{
	CHECK("a|TotalEnergies|", NULL, CSV("Region,Size\na,1\nTotalEnergies,2\n"));
	CHECK("a|b|c|", NULL, CSV("Region,Size\na,100\nb,200\nc,300\n"));
	CHECK("a|b|c|d|", NULL, CSV("Region,Size\na,1\nb,1\nc,1\nd,3\n"));
	CHECK("a|New York|", NULL, CSV("Region,Size\na,1\nNew York,\n"));
	CHECK("a|b|c|d|", NULL, CSV("Region,Size\na,10\nb,20\nc,30\nd,60\n"));
	CHECK("a|b|c|", NULL, CSV("Region,Zone,Size\na,EU,120\nb,EU,45\nc,US,165\n"));
	CHECK("a|b|Isle of Man and its isles|", NULL, CSV("Region,x\na,\nb,1\nIsle of Man and its isles,\n"));
	CHECK("a|Lump Sum|", NULL, CSV("Region,Size\na,1\nLump Sum,2\n"));
	CHECK("Aisne|Somme|Var|", NULL, CSV("Region,Size\nAisne,4\nSomme,9\nVar,2\n"));
	CHECK("a|The Isle of Man and more|(none)|Up: 2|", NULL,
	      CSV("Region\na\nThe Isle of Man and more\n(none)\nUp: 2\n"));
}

TEST(a_total_under_another_name_is_refused)
{
	static const char *const tables[] = {
		"Region,Size\na,1\nb,2\nAll regions,3\n",
		"Region,Size\na,1\nb,2\n\nWorld,3\n",
		"Region,Size\na,1\nb,2\nSum,3\nAverage,1.5\n",
		"Region,Year,Unit,Size\na,2026,EUR,120\nb,2026,EUR,45\nWorld,2026,EUR,165\n",
	};
	for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
		CHECK("!holds the sums", NULL, CSV(tables[i]));
	CHECK("!may be a note", NULL, CSV("Region\na\nIsle of Man\n(2 rows)\n"));
	CHECK("!:4: \"Somme\"", NULL, CSV("Region,Id\nAisne,1\nOise,2\nSomme,3\n"));
}

TEST(where_needs_every_attribute_and_any_of_its_values)
{
	const char *table = "Region,Zone,Größe\na,x,1\nb,y,1\nc,z,1\nd,x,2\n";
	CHECK("a|b|", "zone=x&GRÖßE=1&Zone=y", CSV(table));
	CHECK("c|", "Zone!=x&Zone!=y", CSV(table));
	CHECK("b|", "Zone=x&Zone!=x&Zone=y", CSV(table));
	CHECK("a|c|d|", "Region=*&Region!=b&Region=a", CSV(table));
	CHECK("!after --where", "Zone=*", CSV(table));
	CHECK("!it has Zone, Größe", "Colour=x", CSV(table));
	CHECK("!after --where", "Zone=q", CSV(table));
}

TEST(a_hierarchy_yields_each_leaf_once)
{
	const char *table = "Up,Region\nEU,DE\nEU,FR\nG7,DE\nG7,US\nTotal,EU\nTotal,G7\n,Total\n";
	CHECK("DE|FR|US|", NULL, CSV(table), .parent = "up");
	CHECK("DE|US|", NULL, CSV(table), .parent = "Up", .under = "G7");
	CHECK("FR|", NULL, CSV(table), .parent = "Up", .under = "FR");
	CHECK("!no element \"Mars\"", NULL, CSV(table), .parent = "Up", .under = "Mars");
	CHECK("!:2: the hierarchy has a cycle: a > b > a", NULL, CSV("Region,Up\na,b\nb,a\n"),
	      .parent = "Up");
	CHECK("!:4: the parent \"EU.\" has no row", NULL, CSV("Region,Up\nEU,\nDE,EU\nFR,EU.\n"),
	      .parent = "Up");
	CHECK("Note|DE|", NULL, CSV("Region,Up\nNote,\nDE,EU\n"), .parent = "Up");
	CHECK("!:3: the parent \"eu\"", NULL, CSV("Region,Up\nEU,\nDE,eu\n"), .parent = "Up");
}

TEST(a_hierarchy_may_be_deep)
{
	g_autoptr(GString) table = g_string_new("Region,Up\n");
	for (int i = 0; i < 100000; i++)
		g_string_append_printf(table, "%d,%d\n", i + 1, i);
	CHECK("100000|", NULL, CSV(table->str), .parent = "Up", .under = "0");
}

TEST(a_header_past_a_limit_is_refused_for_that)
{
	g_autofree char *gap = g_strnfill(100, '\n');
	g_autofree char *late = g_strconcat(gap, "Region,Size\nN,1\n", NULL);
	CHECK("N|", NULL, CSV(late + 1));
	CHECK("!within the first 100 lines", NULL, CSV(late));
	g_autofree char *commas = g_strnfill(16384, ',');
	g_autofree char *wide = g_strconcat(commas, "Region\n", commas + 1, "N\n", NULL);
	CHECK("N|", NULL, CSV(wide + 1));
	CHECK("!:1: the row is past the limit of 16384 columns", NULL, CSV(wide));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(tables_as_people_save_them_give_the_clean_result),
		cmocka_unit_test(broken_tables_are_refused_with_their_line),
		cmocka_unit_test(data_is_never_skipped_as_a_title_or_a_directive),
		cmocka_unit_test(a_quote_in_the_midst_of_a_cell_is_text),
		cmocka_unit_test(a_line_break_in_an_element_needs_nul_separation),
		cmocka_unit_test(a_doubtful_row_is_refused_and_both_ways_out_work),
		cmocka_unit_test(ordinary_last_rows_are_elements),
		cmocka_unit_test(a_total_under_another_name_is_refused),
		cmocka_unit_test(where_needs_every_attribute_and_any_of_its_values),
		cmocka_unit_test(a_hierarchy_yields_each_leaf_once),
		cmocka_unit_test(a_hierarchy_may_be_deep),
		cmocka_unit_test(a_header_past_a_limit_is_refused_for_that),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
