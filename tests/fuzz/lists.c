/* A plain list gives the same elements, or is refused, however it is cut into reads. */
#include "support.h"

#include "dimension/stream.h"

static void note(const char *element, size_t length, void *transcript)
{
	g_assert_null(memchr(element, '\0', length));
	g_string_append_c(g_string_append_len(transcript, element, (gssize)length), '\0');
}

/* NULL if it is refused. */
static GString *read_in_pieces(const DimensionSpec *spec, Bytes input, size_t piece_size)
{
	g_autoptr(GString) transcript = g_string_new(NULL);
	g_autoptr(ElementStream) stream = element_stream_new(spec, "list", note, transcript);
	GError *error = NULL;
	bool is_sound = true;
	while (is_sound && input.size) {
		Bytes piece = take_piece(&input, piece_size);
		is_sound = element_stream_feed(stream, piece.bytes, piece.size, &error);
	}
	is_sound = is_sound && element_stream_end(stream, &error);
	return check_outcome(is_sound, &error) ? g_steal_pointer(&transcript) : NULL;
}

void fuzz(Bytes input)
{
	static const DimensionSpec specs[] = {
		{ .name = "Region" },
		{ .name = "Region", .nul_separated = true },
		{ .name = "Region", .encoding = "UTF-16LE" },
		{ .name = "Region", .encoding = "WINDOWS-1252" },
	};
	const DimensionSpec *spec = &specs[take_choice(&input, G_N_ELEMENTS(specs))];
	size_t piece_size = take_piece_size(&input);
	g_autoptr(GString) whole = read_in_pieces(spec, input, SIZE_MAX);
	g_autoptr(GString) cut = read_in_pieces(spec, input, piece_size);
	g_assert_true(whole && cut ? g_string_equal(whole, cut) : whole == cut);
}
