#include "pipe/splitter.h"

#include "sample.h"

static Splitter splitter;

static void prepare(Dialect dialect, uint32_t chutes, Marker marker)
{
	splitter.dialect = dialect;
	splitter.chutes = chutes;
	splitter.marker = marker;
}

static void both_markers_mark_exactly_the_bytes_sought(void **state G_GNUC_UNUSED)
{
	static Marks marks;
	static const char likely[] = "\n,\"\0\xFF\x8A\xAC\x0B-#";
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (int round = 0; round < 60; round++) {
		size_t words = round < 2 ? WINDOW_WORDS : (size_t)g_rand_int_range(random, 1, 20);
		g_autofree char *text = g_malloc(words * WORD_BYTES + 1);
		for (size_t i = 0; i <= words * WORD_BYTES; i++)
			text[i] = g_rand_boolean(random) ? (char)g_rand_int(random)
							 : likely[g_rand_int(random) % sizeof likely];
		char terminator = round % 3 ? '\n' : '\0', separator = round % 5 ? ',' : '\xFF';
		(round % 2 ? marks_fastest() : marks_find_portably)(text + 1, words, terminator, separator,
								    &marks);
		size_t ends = 0;
		for (size_t i = 0; i < words * WORD_BYTES; i++) {
			ends += text[i + 1] == terminator;
			assert_int_equal(marks.ends[i / 64] >> i % 64 & 1, text[i + 1] == terminator);
			assert_int_equal(marks.separators[i / 64] >> i % 64 & 1, text[i + 1] == separator);
			assert_int_equal(marks.quotes[i / 64] >> i % 64 & 1, text[i + 1] == '"');
		}
		assert_int_equal(marks.end_count, ends);
		assert_true(marks.has_quotes);
	}
}

/* `chutes` holds one more than each key's chute. */
static void check_routes(const Sample *sample, size_t first_row, uint32_t *chutes)
{
	size_t end = 0;
	for (size_t i = 0; i < splitter.count; i++) {
		end += sample_row(sample, first_row + i).length;
		if (!splitter.dialect.column)
			continue;
		uint32_t *known = &chutes[sample_key(sample, first_row + i)];
		*known = *known ? *known : splitter.routes[i].chute + 1;
		assert_int_equal(splitter.routes[i].chute + 1, *known);
		assert_in_range(*known, 1, splitter.chutes);
		assert_int_equal(splitter.routes[i].end, end);
	}
	assert_int_equal(splitter.size, end);
}

static void split_in_pieces(const Sample *sample, uint32_t *chutes)
{
	int most_read = sample->longest_cell > 1000 ? 50000 : PICK(sample, 3, 100, 5000, 100000);
	size_t done = sample->header_size, seen = done, rows = 0;
	for (bool last = false; !last;) {
		seen += (size_t)g_rand_int_range(sample->random, 1, most_read);
		last = seen > sample->text->len;
		seen = MIN(seen, sample->text->len);
		RowStatus status;
		do {
			status = splitter_take(&splitter, (Span){ sample->text->str + done, seen - done },
					       (size_t)PICK(sample, 1, 200, INT32_MAX, INT32_MAX), last);
			assert_true(rows + splitter.count <= sample->rows->len);
			check_routes(sample, rows, chutes);
			rows += splitter.count;
			done += splitter.size;
		} while (status == ROW_SOUND);
		assert_int_equal(status, ROW_UNFINISHED);
	}
	assert_int_equal(rows, sample->rows->len);
}

static void rows_and_keys_are_found_whatever_the_reads_and_the_marker(void **state G_GNUC_UNUSED)
{
	for (guint32 seed = 0; seed < 300; seed++) {
		g_autoptr(Sample) sample = sample_new(seed, 40000);
		Head head;
		g_autoptr(GError) error = NULL;
		if (head_read(&sample->layout, (Span){ sample->text->str, sample->text->len }, true, &head,
			      &error) != HEAD_READ)
			fail_msg("seed %u: %s", seed, error->message);
		assert_int_equal(head.header.length, sample->header_size);
		uint32_t chutes[SAMPLE_KEYS] = { 0 };
		prepare(head.dialect, (uint32_t)PICK(sample, 1, 2, 7, 1000), marks_fastest());
		split_in_pieces(sample, chutes);
		splitter.marker = marks_find_portably;
		split_in_pieces(sample, chutes);
	}
}

/* One line for each row, and the status that ended it all. A goal of 1 leaves the marks no part. */
static GString *transcript(Span text, size_t goal)
{
	GString *lines = g_string_new(NULL);
	size_t done = 0, rows = 0;
	RowStatus status;
	do {
		status = splitter_take(&splitter, (Span){ text.text + done, text.length - done }, goal, true);
		for (size_t i = 0; splitter.dialect.column && i < splitter.count; i++)
			g_string_append_printf(lines, "%zu %u\n", done + splitter.routes[i].end,
					       splitter.routes[i].chute);
		done += splitter.size;
		rows += splitter.count;
	} while (status == ROW_SOUND);
	g_string_append_printf(lines, "%zu rows, %zu bytes, status %d", rows, done, status);
	return lines;
}

static void damaged_text_is_judged_alike_with_marks_and_without(void **state G_GNUC_UNUSED)
{
	for (guint32 seed = 0; seed < 2000; seed++) {
		g_autoptr(Sample) sample = sample_new(seed, 1500);
		const Layout *layout = &sample->layout;
		GString *text = sample->text;
		for (int faults = PICK(sample, 1, 1, 5); faults > 0; faults--)
			text->str[g_rand_int(sample->random) % text->len] =
				(char)PICK(sample, '"', '"', '\n', '\r', ' ', 'x', ';', layout->separator);
		Dialect dialect = { sample_terminator(sample),
				    layout->separator,
				    !layout->column && chance(sample, 50),
				    chance(sample, 50),
				    (Quoting)PICK(sample, QUOTES_ARE_TEXT, QUOTES_ARE_CSV,
						  layout->column ? QUOTES_IN_DOUBT : QUOTES_MAY_JOIN),
				    layout->column,
				    layout->column ? layout->column + (size_t)PICK(sample, 0, 3, 3, 3) : 0 };
		prepare(dialect, 1000, marks_fastest());
		g_autoptr(GString) marked = transcript((Span){ text->str, text->len }, SIZE_MAX);
		g_autoptr(GString) plain = transcript((Span){ text->str, text->len }, 1);
		assert_string_equal(marked->str, plain->str);
	}
}

static void keys_that_count_up_are_spread_evenly(void **state G_GNUC_UNUSED)
{
	for (uint32_t chutes = 2; chutes <= 16; chutes += 7) {
		int counts[16] = { 0 };
		for (uint32_t i = 0; i < chutes * 2000; i++) {
			g_autofree char *key = g_strdup_printf("C%07u", i * chutes);
			counts[cell_chute(span_of(key), chutes)]++;
		}
		for (uint32_t chute = 0; chute < chutes; chute++)
			assert_in_range(counts[chute], 1800, 2200);
	}
}

static void a_long_key_is_the_same_in_quotes(void **state G_GNUC_UNUSED)
{
	g_autoptr(GString) bare = g_string_new("x");
	g_autoptr(GString) quoted = g_string_new("\"x");
	for (int i = 0; i < 5000; i++) {
		g_string_append(bare, "a\"");
		g_string_append(quoted, "a\"\"");
	}
	assert_int_equal(cell_chute(span_of(bare->str), UINT32_MAX),
			 cell_chute(span_of(g_string_append_c(quoted, '"')->str), UINT32_MAX));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(both_markers_mark_exactly_the_bytes_sought),
		cmocka_unit_test(rows_and_keys_are_found_whatever_the_reads_and_the_marker),
		cmocka_unit_test(damaged_text_is_judged_alike_with_marks_and_without),
		cmocka_unit_test(keys_that_count_up_are_spread_evenly),
		cmocka_unit_test(a_long_key_is_the_same_in_quotes),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
