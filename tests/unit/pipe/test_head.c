#include "sample.h"

static const Layout BY_NAME = { .origin = "in", .header_row = true, .name = "Customer" };
static const Layout BY_FIRST = { .origin = "in", .column = 1 };
static const Layout BY_SECOND = { .origin = "in", .header_row = true, .column = 2 };
static const Layout BLOCKS = { .origin = "in", .header_row = true };

/* Every start of the text gives the same as all of it, or asks for more. */
static void assert_head(const Layout *layout, const char *text, char separator, size_t column, int rows_above,
			const char *header)
{
	for (size_t size = 0, whole = strlen(text); size <= whole; size++) {
		Head head;
		HeadStatus status = head_read(layout, (Span){ text, size }, size == whole, &head, NULL);
		if (size < whole && (status == HEAD_UNFINISHED || status == HEAD_NOT_FOUND))
			continue;
		if (status != HEAD_READ)
			fail_msg("refused at %zu: %s", size, text);
		g_autofree char *found = g_strndup(head.header.text, head.header.length);
		assert_string_equal(found, header);
		assert_int_equal(head.dialect.separator, separator);
		assert_int_equal(head.dialect.column, column);
		assert_int_equal(head.rows_above, rows_above);
	}
}

static void assert_refused(const Layout *layout, const char *text, const char *part)
{
	g_autoptr(GError) error = NULL;
	assert_int_equal(head_read(layout, span_of(text), true, &(Head){ 0 }, &error), HEAD_REFUSED);
	if (!strstr(error->message, part))
		fail_msg("expected \"%s\" in: %s", part, error->message);
}

static void a_name_settles_the_separator_and_the_column(void **state G_GNUC_UNUSED)
{
	assert_head(&BY_NAME, "Day,Customer\n1,A\n", ',', 2, 0, "Day,Customer\n");
	assert_head(&BY_NAME, "Sum, net; CUSTOMER \r\n1,5;A\r\n", ';', 2, 0, "Sum, net; CUSTOMER \r\n");
	assert_head(&BY_NAME, "\xEF\xBB\xBF\"customer\"\t\"a,b\"\nA\t1", '\t', 1, 0,
		    "\xEF\xBB\xBF\"customer\"\t\"a,b\"\n");
	assert_head(&BY_NAME, "Customer\nA\n", '\n', 1, 0, "Customer\n");
	assert_head(&BY_NAME, "x,x,Customer", ',', 3, 0, "x,x,Customer");
	assert_refused(&BY_NAME, "Day,Client\n1,A\n", "no column \"Customer\" in the header \"Day,Client\"");
	assert_refused(&BY_NAME, "Day Customer\n1 A\n", "--separator");
	assert_refused(&BY_NAME, "Customer,customer\n1,A\n", "two columns");
}

static void what_stands_above_the_header_is_passed_over(void **state G_GNUC_UNUSED)
{
	assert_head(&BY_NAME, "\n,,\nDay,Customer\n1,A\n", ',', 2, 2, "Day,Customer\n");
	assert_head(&BY_NAME, "Sales, 2026\n\nDay;Customer\n1;A\n", ';', 2, 2, "Day;Customer\n");
	assert_head(&BY_NAME, "Customer\n\nDay,Customer\n1,A\n", ',', 2, 2, "Day,Customer\n");
	assert_head(&BY_NAME, "\xEF\xBB\xBFsep=:\r\nDay:Customer\r\n1:A", ':', 2, 1, "Day:Customer\r\n");
	assert_head(&BY_SECOND, "\"sep=;\"\nA,a;B\n1;A\n", ';', 2, 1, "A,a;B\n");
	assert_head(&BY_FIRST, "sep=\t\nA,a\tB\n", '\t', 1, 1, "");
}

static void data_is_never_passed_over_for_a_title(void **state G_GNUC_UNUSED)
{
	assert_refused(&BY_NAME, "Day,Kind\n1,Supplier\n2,Customer\n3,A\n", "no column \"Customer\"");
	assert_head(&BY_FIRST, "\nA,1\n", ',', 1, 0, "");
	assert_head(&BY_NAME, "Customer\nAnn\nBob\nCustomer, Inc\nDi\n", '\n', 1, 0, "Customer\n");
	assert_refused(&BY_NAME, "Key,Sum\nAnn,5\nBob,7\nCustomer,9,late\nDi,3\n", "no column \"Customer\"");
}

static void a_title_that_could_be_the_header_is_refused(void **state G_GNUC_UNUSED)
{
	assert_refused(&BLOCKS, "Sales report\nDay,Customer\n", "title");
	assert_refused(&BY_SECOND, "Sales,,\nDay,Customer,Sum\n", "title");
	assert_refused(&BY_SECOND, "Sales, 2026\n\nDay,Customer,Sum\n", "title");
	assert_refused(&BY_NAME, "Customer, 2026\n\nDay,Customer\n1,A\n", "title");
	assert_refused(&BY_FIRST, "Sales report\nA,1\n", "title");
	assert_refused(&BLOCKS, "Sales\nName,Region\nA,N\nB,N\n", "title");
	assert_head(&BLOCKS, "Name\nDoe, J\nAda\n", ',', 0, 0, "Name\n");
	assert_head(&BLOCKS, "Sum\n1,5\n2,5\n", ',', 0, 0, "Sum\n");
	assert_head(&BLOCKS, "Full name\nAda Byron\n", ',', 0, 0, "Full name\n");
	assert_head(&BY_SECOND, ",Sum\n1,2\n", ',', 2, 0, ",Sum\n");
	assert_head(&BY_SECOND, "Net;Sum\n\n1,5;2,5\n", ';', 2, 0, "Net;Sum\n");
}

static void a_separator_that_the_first_row_leaves_open_is_asked_for(void **state G_GNUC_UNUSED)
{
	assert_head(&BY_FIRST, "A|\"1,5\"\n", '|', 1, 0, "");
	assert_head(&BY_FIRST, "27\" screen;5\n", ';', 1, 0, "");
	assert_head(&BY_FIRST, "A\r\nB\r\n", '\n', 1, 0, "");
	assert_refused(&BY_FIRST, "A;1,5\n", "both ';' and ','");
	assert_refused(&BY_FIRST, "A 1\nA 2\n", "--separator");
	assert_refused(&BY_FIRST, "North 1,5\nNorth 2,5\n", "both ' ' and ','");
	assert_refused(&BY_FIRST, "North 1,500,000 2,5\n", "--separator");
	assert_head(&BY_FIRST, "New York,5\n", ',', 1, 0, "");
	assert_head(&BY_FIRST, "Store 1,5,7\n", ',', 1, 0, "");
	assert_head(&BY_FIRST, "2026-01-31 10:00,5\n", ',', 1, 0, "");
	assert_refused(&BY_FIRST, "{\"k\":1,\"v\":2}\n", "JSON");
	assert_refused(&BY_FIRST, "root:x:0\n", "--separator");
	assert_refused(&BY_SECOND, "Customer,2025,2\nA,1,1\n", "--by 3");
}

static void what_is_not_rows_of_bytes_is_refused(void **state G_GNUC_UNUSED)
{
	assert_refused(&BY_NAME, "Customer,Sum\rA,1\rB,2\r", "carriage return");
	assert_refused(&BLOCKS, "PK\3\4abcd\n", "Excel workbook");
	assert_refused(&BLOCKS, "\x1F\x8B\x08\x08\n", "zcat");
	assert_refused(&BLOCKS, "\xFF\xFE\x2D\x4E", "UTF-16");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_name_settles_the_separator_and_the_column),
		cmocka_unit_test(what_stands_above_the_header_is_passed_over),
		cmocka_unit_test(data_is_never_passed_over_for_a_title),
		cmocka_unit_test(a_title_that_could_be_the_header_is_refused),
		cmocka_unit_test(a_separator_that_the_first_row_leaves_open_is_asked_for),
		cmocka_unit_test(what_is_not_rows_of_bytes_is_refused),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
