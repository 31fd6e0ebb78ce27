#include "executor/frames.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* A task's bytes stand as they are, each behind its descriptor's number. */
static void describe(const Frame *frame, GString *out)
{
	if (frame->type == FRAME_EXIT)
		g_string_append_printf(out, "<exit %d>", frame->payload->exit.wait_status);
	else if (frame->type == FRAME_BEAT)
		g_string_append_printf(out, "<beat %" PRId64 ">", frame->payload->beat.sent_at_ms);
	else if (frame->type == FRAME_LEAVING)
		g_string_append(out, "<leaving>");
	else
		for (size_t i = 0; i < frame->size; i++)
			g_string_append_printf(out, "%d%c", frame->type, frame->bytes[i]);
}

static char *read_in_pieces(const GString *stream, size_t piece)
{
	GString *out = g_string_new(NULL);
	FrameReader reader = { 0 };
	for (size_t at = 0; at < stream->len; at += piece) {
		const char *bytes = stream->str + at;
		size_t size = MIN(piece, stream->len - at);
		for (Frame frame; frame_reader_next(&reader, &bytes, &size, &frame);)
			describe(&frame, out);
		assert_true(size == 0 || reader.is_garbled);
	}
	return g_string_free(g_string_append(out, reader.is_garbled ? "<garbled>" : ""), false);
}

static void assert_reads(const GString *stream, const char *expected)
{
	for (size_t piece = 1; piece <= stream->len; piece++) {
		g_autofree char *seen = read_in_pieces(stream, piece);
		assert_string_equal(seen, expected);
	}
}

static void frames_read_the_same_wherever_the_stream_is_cut(void **state G_GNUC_UNUSED)
{
	g_autoptr(GString) stream = g_string_new(NULL);
	FrameBeat beat[2] = { { .sent_at_ms = 77 } };
	frames_append(stream, FRAME_OUTPUT, "abc", 3);
	frames_append(stream, FRAME_BEAT, beat, sizeof *beat + 1);
	frames_append(stream, FRAME_REPORTS, "d", 1);
	frames_append(stream, FRAME_EXIT, &(FrameExit){ .wait_status = 9 }, sizeof(FrameExit));
	frames_append(stream, FRAME_LEAVING, "", 0);
	assert_reads(stream, "1a1b1c<beat 77>3d<exit 9><leaving>");
}

static void nothing_is_believed_after_what_no_keeper_sends(void **state G_GNUC_UNUSED)
{
	static const FrameHeader wrong[] = {
		{ 0, 0 },
		{ FRAME_START, 1 },
		{ FRAME_EXIT, 4000 },
		{ FRAME_BEAT, 1 },
		{ FRAME_OUTPUT, 0 },
		{ FRAME_OUTPUT, UINT32_MAX },
		{ 0x6e757273, 0x7265203a },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++) {
		g_autoptr(GString) stream = g_string_new(NULL);
		frames_append(stream, FRAME_ERRORS, "a", 1);
		g_string_append_len(stream, (const char *)&wrong[i], sizeof *wrong);
		frames_append(stream, FRAME_EXIT, &(FrameExit){ 0 }, sizeof(FrameExit));
		assert_reads(stream, "2a<garbled>");
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(frames_read_the_same_wherever_the_stream_is_cut),
		cmocka_unit_test(nothing_is_believed_after_what_no_keeper_sends),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
