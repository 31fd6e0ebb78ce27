/* Random tables whose rows and keys are known, written in every way that a format allows. */
#pragma once

#include "pipe/head.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum {
	SAMPLE_KEYS = 24,
	BLANK_KEY = 0,
};

typedef struct {
	size_t end;
	int key;
} SampleRow;

typedef struct {
	Layout layout;
	GString *text;
	size_t header_size;
	GArray *rows;

	GRand *random;
	size_t key_column;
	int longest_cell;
	int quoted_percent;
	int odd_percent; /* padding, blank rows and quotes that are text */
} Sample;

static inline bool chance(const Sample *sample, int percent)
{
	return g_rand_int_range(sample->random, 0, 100) < percent;
}

#define PICK(sample, ...)                                                                                    \
	((int[]){ __VA_ARGS__ }[g_rand_int_range((sample)->random, 0,                                        \
						 G_N_ELEMENTS(((int[]){ __VA_ARGS__ })))])

static inline char sample_terminator(const Sample *sample)
{
	return sample->layout.nul_separated ? '\0' : '\n';
}

/* What may stand within quotes: an undeclared key must not be in doubt. */
static inline char awkward_byte(const Sample *sample)
{
	const Layout *layout = &sample->layout;
	char byte = (char)PICK(sample, '"', layout->separator, sample_terminator(sample), '\r');
	bool is_in_doubt = layout->format != FORMAT_CSV && layout->column;
	return is_in_doubt && (byte == '\n' || byte == '\t') ? '"' : byte;
}

static inline void make_content(const Sample *sample, bool is_quoted, GString *content)
{
	int length = g_rand_int_range(sample->random, 0, (chance(sample, 10) ? sample->longest_cell : 8) + 1);
	for (int i = 0; i < length; i++) {
		char byte = (char)PICK(sample, 'a', 'b', '7', '\xC3', '\xFF');
		if (is_quoted && chance(sample, 15))
			byte = awkward_byte(sample);
		else if ((i > 0 || sample->layout.format == FORMAT_LINES) &&
			 chance(sample, sample->odd_percent / 4))
			byte = '"';
		g_string_append_c(content, byte);
	}
}

static inline void add_cell(Sample *sample, bool is_key, int key)
{
	bool is_quoted = sample->layout.format != FORMAT_LINES && chance(sample, sample->quoted_percent);
	g_autoptr(GString) content = g_string_new(NULL);
	if (!is_key)
		make_content(sample, is_quoted, content);
	else if (key != BLANK_KEY)
		g_string_printf(content, "k%s%0*d", key == 1 && sample->odd_percent ? "\"" : "", key, key);
	g_string_append(sample->text, chance(sample, sample->odd_percent) ? " " : "");
	g_string_append(sample->text, is_quoted ? "\"" : "");
	for (size_t i = 0; i < content->len; i++) {
		if (is_quoted && content->str[i] == '"')
			g_string_append_c(sample->text, '"');
		g_string_append_c(sample->text, content->str[i]);
	}
	g_string_append(sample->text, is_quoted ? "\"" : "");
	g_string_append(sample->text, chance(sample, sample->odd_percent) ? " " : "");
}

static inline void add_row(Sample *sample, bool has_return)
{
	bool is_blank = chance(sample, sample->odd_percent / 4);
	int key = is_blank ? BLANK_KEY : g_rand_int_range(sample->random, 0, SAMPLE_KEYS);
	size_t columns = is_blank ? 0 : sample->key_column + (size_t)PICK(sample, 0, 1, 3);
	for (size_t column = 1; column <= columns; column++) {
		if (column > 1)
			g_string_append_c(sample->text, sample->layout.separator);
		add_cell(sample, column == sample->key_column, key);
	}
	g_string_append(sample->text, has_return ? "\r" : "");
	g_string_append_c(sample->text, sample_terminator(sample));
	g_array_append_vals(sample->rows, &(SampleRow){ sample->text->len, key }, 1);
}

static inline void choose_layout(Sample *sample)
{
	Format format = (Format)PICK(sample, FORMAT_CSV, FORMAT_CSV, FORMAT_LINES, FORMAT_BY_EXTENSION);
	sample->key_column = (size_t)PICK(sample, 1, 2, 5);
	sample->layout = (Layout){
		.origin = "sample",
		.format = format,
		.nul_separated = format != FORMAT_BY_EXTENSION && chance(sample, 15),
		.header_row = chance(sample, 50),
		.separator = (char)PICK(sample, ',', ';', '\t', '|', '\1'),
		.column = chance(sample, 70) ? sample->key_column : 0,
	};
	sample->longest_cell = PICK(sample, 8, 8, 70, 70, 300, 300, 40000);
	sample->quoted_percent = PICK(sample, 0, 5, 50, 100);
	sample->odd_percent = PICK(sample, 0, 0, 4, 30);
}

static inline Sample *sample_new(guint32 seed, int most_bytes)
{
	Sample *sample = g_new(Sample, 1);
	*sample = (Sample){ .text = g_string_new(NULL),
			    .rows = g_array_new(false, false, sizeof(SampleRow)),
			    .random = g_rand_new_with_seed(seed) };
	choose_layout(sample);
	if (sample->layout.header_row) {
		g_string_printf(sample->text, "%sA-B-C-D-E-F-G-H-I-J-K-L-M",
				chance(sample, 30) ? "\xEF\xBB\xBF" : "");
		g_strdelimit(sample->text->str, "-", sample->layout.separator);
		sample->header_size = g_string_append_c(sample->text, sample_terminator(sample))->len;
	}
	size_t size = (size_t)g_rand_int_range(sample->random, 30, chance(sample, 30) ? 300 : most_bytes);
	int return_percent = PICK(sample, 0, 0, 50, 100);
	while (sample->text->len < size)
		add_row(sample, chance(sample, return_percent));

	SampleRow *last = &g_array_index(sample->rows, SampleRow, sample->rows->len - 1);
	if (last->key != BLANK_KEY && chance(sample, 30))
		g_string_truncate(sample->text, --last->end);
	return sample;
}

static inline Span sample_row(const Sample *sample, size_t index)
{
	const SampleRow *rows = &g_array_index(sample->rows, SampleRow, 0);
	size_t start = index ? rows[index - 1].end : sample->header_size;
	return (Span){ sample->text->str + start, rows[index].end - start };
}

static inline int sample_key(const Sample *sample, size_t index)
{
	return g_array_index(sample->rows, SampleRow, index).key;
}

static inline void sample_free(Sample *sample)
{
	g_string_free(sample->text, true);
	g_array_unref(sample->rows);
	g_rand_free(sample->random);
	g_free(sample);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sample, sample_free)
