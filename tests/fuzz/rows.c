/* The rows of `pipe`, and their chutes, are the same with the marks and without, and whatever the reads. */
#include "support.h"

#include "pipe/head.h"
#include "pipe/splitter.h"

static Layout take_layout(Bytes *input)
{
	static const Format formats[] = { FORMAT_BY_EXTENSION, FORMAT_LINES, FORMAT_CSV, FORMAT_TSV };
	Layout layout = { .origin = "rows", .format = formats[take_choice(input, G_N_ELEMENTS(formats))] };
	layout.nul_separated = take_choice(input, 2);
	layout.header_row = take_choice(input, 2);
	layout.separator = "\0,; "[take_choice(input, 4)];
	layout.column = take_choice(input, 4);
	layout.name = take_choice(input, 2) && layout.header_row && !layout.column ? "Key" : NULL;
	return layout;
}

/* A goal of 1 leaves the marks no part. */
static char *split(const Dialect *dialect, Marker marker, Span text, size_t goal, size_t piece_size)
{
	static Splitter splitter = { .chutes = 1000 };
	splitter.dialect = *dialect;
	splitter.marker = marker;
	GString *transcript = g_string_new(NULL);
	size_t seen = 0, done = 0, rows = 0;
	RowStatus status = ROW_UNFINISHED;
	while (status == ROW_SOUND || (status == ROW_UNFINISHED && seen < text.length)) {
		seen += status == ROW_SOUND ? 0 : MIN(piece_size, text.length - seen);
		status = splitter_take(&splitter, (Span){ text.text + done, seen - done }, goal,
				       seen == text.length);
		for (size_t i = 0; dialect->column && i < splitter.count; i++)
			g_string_append_printf(transcript, "%zu>%u ", done + splitter.routes[i].end,
					       splitter.routes[i].chute);
		done += splitter.size;
		rows += splitter.count;
	}
	g_assert_true(status != ROW_UNFINISHED || done == text.length);
	g_string_append_printf(transcript, "%zu rows, %zu bytes, status %d", rows, done, status);
	return g_string_free(transcript, false);
}

void fuzz(Bytes input)
{
	Layout layout = take_layout(&input);
	size_t piece_size = take_piece_size(&input);
	Span text = { input.bytes, input.size };
	Head head;
	GError *error = NULL;
	if (!check_outcome(head_read(&layout, text, true, &head, &error) == HEAD_READ, &error))
		return;
	g_autofree char *plain = split(&head.dialect, marks_find_portably, text, 1, SIZE_MAX);
	g_autofree char *marked = split(&head.dialect, marks_fastest(), text, SIZE_MAX, SIZE_MAX);
	g_autofree char *cut = split(&head.dialect, marks_find_portably, text, SIZE_MAX, piece_size);
	g_assert_cmpstr(plain, ==, marked);
	g_assert_cmpstr(plain, ==, cut);
}
