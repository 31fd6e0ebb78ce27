#include "support.h"

#include "base/text.h"
#include "dimension/stream.h"

static void collect(const char *element, size_t length, void *result)
{
	g_string_append_c(g_string_append_len(result, element, (gssize)length), '|');
}

/* The elements, and then the error if there is one. */
static char *read_in_steps(DimensionSpec spec, const char *bytes, size_t size, size_t step, GError **error)
{
	spec.name = "Region";
	GString *result = g_string_new(NULL);
	g_autoptr(ElementStream) stream = element_stream_new(&spec, "in", collect, result);
	for (size_t at = 0; at < size && !*error; at += step)
		element_stream_feed(stream, bytes + at, MIN(step, size - at), error);
	if (!*error && element_stream_end(stream, error))
		return g_string_free(result, FALSE);
	g_string_append(result, (*error)->message);
	return g_string_free(result, FALSE);
}

static void check_all_steps(DimensionSpec spec, const char *bytes, size_t size, const char *expected)
{
	g_autoptr(GError) error = NULL;
	g_autofree char *whole = read_in_steps(spec, bytes, size, size, &error);
	if (expected)
		assert_outcome(whole, error, expected);
	for (size_t step = 1; step < MIN(size, 8); step++) {
		g_clear_error(&error);
		g_autofree char *pieces = read_in_steps(spec, bytes, size, step, &error);
		assert_string_equal(pieces, whole);
	}
}

#define CHECK_BYTES(expected, bytes, ...)                                                                    \
	check_all_steps((DimensionSpec){ .min_elements = -1, __VA_ARGS__ }, bytes, sizeof(bytes) - 1,        \
			expected)

TEST(every_marked_encoding_gives_the_clean_list)
{
	static const char *const encodings[] = { "UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE" };
	for (size_t i = 0; i < G_N_ELEMENTS(encodings); i++) {
		gsize size;
		g_autofree char *bytes = g_convert("\xEF\xBB\xBFSüd \r\n\r\n\t😀\rx y", -1, encodings[i],
						   "UTF-8", NULL, &size, NULL);
		check_all_steps((DimensionSpec){ .encoding = "latin1" }, bytes, size, "Süd|😀|x y|");
		g_autofree char *text = text_decode(bytes, size, NULL, "in", NULL, NULL);
		assert_string_equal(text, "Süd \r\n\r\n\t😀\rx y");
	}
}

TEST(a_long_text_is_decoded_whole_wherever_its_characters_fall)
{
	static const char *const encodings[] = { "UTF-8", "UTF-16LE" };
	g_autoptr(GString) clean = g_string_new(NULL);
	for (int line = 0; line < 100000; line++)
		g_string_append(clean, "😀ü\n😀");
	g_string_append_c(clean, '\n');
	for (size_t i = 0; i < G_N_ELEMENTS(encodings); i++) {
		gsize size;
		g_autofree char *bytes = g_convert(clean->str, -1, encodings[i], "UTF-8", NULL, &size, NULL);
		g_autofree char *text = text_decode(bytes, size, encodings[i], "in", NULL, NULL);
		assert_true(text && g_str_equal(text, clean->str));
		g_autoptr(GError) error = NULL;
		assert_null(text_decode(bytes, size - 3, encodings[i], "in", NULL, &error));
		assert_true(g_str_has_prefix(error->message, "in:100001: "));
	}
}

TEST(what_is_not_text_is_refused_with_its_line)
{
	CHECK_BYTES("!in:3: the text is not valid", "a\r\nb\r\xFCx\n");
	CHECK_BYTES("!in:1: the text is not valid", "\xFF\xFEx\0y");
	CHECK_BYTES("!use -0", "./a\0./b\0");
	CHECK_BYTES("!workbook", "PK\3\4\x14");
	CHECK_BYTES("!not a known encoding", "a", .encoding = "klingon");
	CHECK_BYTES("ü|", "\xFC", .encoding = "windows-1252");
}

TEST(nul_separation_is_byte_exact)
{
	CHECK_BYTES("\xFF\xFE a\r\n| |z|", "\xFF\xFE a\r\n\0 \0z", .nul_separated = true);
	CHECK_BYTES("!element 2 is empty", "a\0\0b\0", .nul_separated = true);
}

TEST(a_table_is_not_taken_for_a_list)
{
	CHECK_BYTES("!in:3: this line underlines", "\r\nName\r\n----\r\nNorth\r\n");
	CHECK_BYTES("!in:5: this line underlines", "\n  Directory: C:\n\nMode Name\n---- ----\n-a-- x\n");
	CHECK_BYTES("!--format csv", "Size\tRegion\n1\tNorth\n");
	CHECK_BYTES("!--format csv", "\"Region\"\n\"North\"\n");
	CHECK_BYTES("Region 1,a|", "Region 1,a\n");
	CHECK_BYTES("x|-|", "x\n-\n");
	CHECK_BYTES("C|+++|---|", "C\n+++\n---\n");
	CHECK_BYTES("!--format csv", "region\nNorth\n");
	CHECK_BYTES("Region|------|", "Region\n------\n", .format = FORMAT_LINES);
	CHECK_BYTES("-n|--|", "\n-n\n--\n");
}

TEST(an_element_is_passed_on_as_soon_as_it_ends)
{
	g_autoptr(GString) result = g_string_new(NULL);
	DimensionSpec spec = { .name = "element" };
	g_autoptr(ElementStream) stream = element_stream_new(&spec, "in", collect, result);
	assert_true(element_stream_feed(stream, "P\n", 2, NULL));
	assert_string_equal(result->str, "P|");
}

TEST(an_endless_line_is_refused)
{
	g_autofree char *line = g_strnfill(2 << 20, 'x');
	g_autoptr(GError) error = NULL;
	g_autofree char *result = read_in_steps((DimensionSpec){ 0 }, line, 2 << 20, 4096, &error);
	assert_outcome(result, error, "!in:1: an element is longer");
}

TEST(results_do_not_depend_on_read_sizes)
{
	static const char *const pieces[] = { "a", "Name", "----", "\n", "\r",       "\r\n",         " ",
					      "ü", "😀",    "\xC3", "",   "\xFF\xFE", "\xEF\xBB\xBF", "\n" };
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (int round = 0; round < 3000; round++) {
		g_autoptr(GString) input = g_string_new(NULL);
		for (int count = g_rand_int_range(random, 1, 12); count > 0; count--) {
			const char *piece = pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))];
			g_string_append_len(input, piece, (gssize)MAX(strlen(piece), 1));
		}
		check_all_steps((DimensionSpec){ .nul_separated = round % 5 == 0 }, input->str, input->len,
				NULL);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_marked_encoding_gives_the_clean_list),
		cmocka_unit_test(a_long_text_is_decoded_whole_wherever_its_characters_fall),
		cmocka_unit_test(what_is_not_text_is_refused_with_its_line),
		cmocka_unit_test(nul_separation_is_byte_exact),
		cmocka_unit_test(a_table_is_not_taken_for_a_list),
		cmocka_unit_test(an_element_is_passed_on_as_soon_as_it_ends),
		cmocka_unit_test(an_endless_line_is_refused),
		cmocka_unit_test(results_do_not_depend_on_read_sizes),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
