#include "executor/report.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void describe(const Report *report, void *out)
{
	static const char *const kinds[] = { "ready", "info",     "warning", "error",
					     "count", "progress", "done",    "failed" };
	g_string_append(out, kinds[report->kind]);
	if (report->kind == REPORT_COUNT)
		g_string_append_printf(out, "(%s=%.20Lg)", report->text, report->amount);
	else if (report->kind == REPORT_PROGRESS)
		g_string_append_printf(out, "(%" PRId64 "/%" PRId64 ")", report->done, report->total);
	else
		g_string_append_printf(out, "(%s)", report->text);
}

static char *read_in_pieces(const char *bytes, size_t piece)
{
	GString *out = g_string_new(NULL);
	ReportReader reader = { 0 };
	for (size_t at = 0, size = strlen(bytes); at < size; at += piece)
		report_reader_feed(&reader, bytes + at, MIN(piece, size - at), describe, out);
	report_reader_end(&reader, describe, out);
	report_reader_clear(&reader);
	return g_string_free(out, false);
}

/* However the pipe cuts them up. */
static void assert_read(const char *bytes, const char *expected)
{
	for (size_t piece = 1; piece < 3 * strlen(bytes); piece *= 3) {
		g_autofree char *got = read_in_pieces(bytes, piece);
		assert_string_equal(got, expected);
	}
}

static void each_word_has_its_meaning(void **state G_GNUC_UNUSED)
{
	assert_read("ready\ninfo a  b\nwarning c\nerror d\ncount rows 3\nprogress 1 20\ndone\nfailed e\n",
		    "ready()info(a  b)warning(c)error(d)count(rows=3)progress(1/20)done()failed(e)");
}

static void case_colons_blanks_and_line_ends_do_not_matter(void **state G_GNUC_UNUSED)
{
	assert_read("\n \r\n  READY \r\nError: no cube\r\nwarning:x\ninfo\tlast",
		    "ready()error(no cube)warning(x)info(last)");
}

static void a_count_keeps_its_name_and_every_digit(void **state G_GNUC_UNUSED)
{
	assert_read("count net sales\t -0.5\ncount n 1e3\n", "count(net sales=-0.5)count(n=1000)");
	assert_read("count bytes 9007199254740993\n", "count(bytes=9007199254740993)");
}

static void what_is_no_report_becomes_one_warning(void **state G_GNUC_UNUSED)
{
	static const char *const lines[] = { "read",
					     "readying",
					     ": x",
					     "count",
					     "count 3",
					     "count n 1,000",
					     "count n nan",
					     "count n inf",
					     "count n 0x10",
					     "count n 1e999",
					     "count n -",
					     "progress 1",
					     "progress -1 2",
					     "progress 1.5 2",
					     "progress 1 2 3",
					     "progress 1 99999999999999999999" };
	for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
		g_autofree char *got = read_in_pieces(lines[i], 1);
		if (g_strrstr(got, "warning(`") != got)
			fail_msg("\"%s\" was read as %s", lines[i], got);
	}
}

static void a_long_line_is_cut_and_its_rest_is_no_report(void **state G_GNUC_UNUSED)
{
	g_autofree char *fill = g_strnfill(REPORT_LIMIT - strlen("info "), 'x');
	g_autofree char *bytes = g_strdup_printf("info %s\ninfo %serror no\nready\n", fill, fill);
	g_autofree char *expected = g_strdup_printf("info(%s)info(%s...)ready()", fill, fill);
	assert_read(bytes, expected);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_word_has_its_meaning),
		cmocka_unit_test(case_colons_blanks_and_line_ends_do_not_matter),
		cmocka_unit_test(a_count_keeps_its_name_and_every_digit),
		cmocka_unit_test(what_is_no_report_becomes_one_warning),
		cmocka_unit_test(a_long_line_is_cut_and_its_rest_is_no_report),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
