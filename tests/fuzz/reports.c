/* A child's report lines mean the same however they are cut into reads. */
#include "support.h"

#include "executor/report.h"

#include <inttypes.h>
#include <math.h>

static void note(const Report *report, void *transcript)
{
	g_assert_true(isfinite(report->amount) && report->done >= 0 && report->total >= 0);
	g_assert_null(strchr(report->text, '\n'));
	g_string_append_printf(transcript, "%d %La %" PRId64 " %" PRId64 " %s\n", report->kind,
			       report->amount, report->done, report->total, report->text);
}

static char *read_in_pieces(Bytes input, size_t piece_size)
{
	GString *transcript = g_string_new(NULL);
	ReportReader reader = { 0 };
	while (input.size) {
		Bytes piece = take_piece(&input, piece_size);
		report_reader_feed(&reader, piece.bytes, piece.size, note, transcript);
	}
	report_reader_end(&reader, note, transcript);
	report_reader_clear(&reader);
	return g_string_free(transcript, false);
}

void fuzz(Bytes input)
{
	size_t piece_size = take_piece_size(&input);
	g_autofree char *whole = read_in_pieces(input, SIZE_MAX);
	g_autofree char *cut = read_in_pieces(input, piece_size);
	g_assert_cmpstr(whole, ==, cut);
}
