/* Rows whose quotes are all regular are cut by their marks, and the rest are left to row.h. */
#include "pipe/splitter.h"

/* Bit i is set if an odd number of bits up to i are. */
static uint64_t running_parity(uint64_t bits)
{
	bits ^= bits << 1;
	bits ^= bits << 2;
	bits ^= bits << 4;
	bits ^= bits << 8;
	bits ^= bits << 16;
	return bits ^ bits << 32;
}

static bool are_returns(const char *text, uint64_t bits)
{
	for (; bits; bits &= bits - 1)
		if (text[__builtin_ctzll(bits)] != '\r')
			return false;
	return true;
}

/* Unmarks what stands within quotes. Returns the number of words before the first irregular quote. */
static size_t hide_quoted(Splitter *splitter, const char *text, size_t words)
{
	Marks *marks = &splitter->marks;
	uint64_t bars_ends = splitter->dialect.quoting == QUOTES_IN_DOUBT ? UINT64_MAX : 0;
	uint64_t bars_separators = splitter->dialect.separator == '\t' ? bars_ends : 0;
	/* How the word before ended. */
	uint64_t in_quotes = 0, on_border = 1, on_closing = 0;
	for (size_t word = 0; word < words; word++) {
		uint64_t quotes = marks->quotes[word], ends = marks->ends[word],
			 separators = marks->separators[word];
		uint64_t inside = running_parity(quotes) ^ in_quotes;
		uint64_t borders = quotes | ends | separators;
		uint64_t closing = quotes & ~inside;
		uint64_t irregular = (quotes & ~(borders << 1 | on_border)) | (ends & bars_ends) |
				     (separators & bars_separators);
		if ((irregular & inside) ||
		    !are_returns(text + word * WORD_BYTES, (closing << 1 | on_closing) & ~borders))
			return word;
		if (ends & inside)
			marks->end_count -= (size_t)__builtin_popcountll(ends & inside);
		marks->ends[word] = ends & ~inside;
		marks->separators[word] = separators & ~inside;
		in_quotes = -(inside >> 63);
		on_border = borders >> 63;
		on_closing = closing >> 63;
	}
	return words;
}

static void take_block(Splitter *splitter, size_t regular, size_t words)
{
	const Marks *marks = &splitter->marks;
	splitter->count = marks->end_count;
	for (size_t word = regular; word < words; word++)
		splitter->count -= (size_t)__builtin_popcountll(marks->ends[word]);
	while (regular > 0 && !marks->ends[regular - 1])
		regular--;
	if (regular > 0)
		splitter->size = regular * WORD_BYTES - (size_t)__builtin_clzll(marks->ends[regular - 1]);
}

/* Reading from the position on, rather than by words, makes like rows take the same branches. */
static inline uint64_t bits_from(const uint64_t *words, size_t at)
{
	const uint64_t *pair = words + at / WORD_BYTES;
	return pair[0] >> at % WORD_BYTES | pair[1] << 1 << (WORD_BYTES - 1 - at % WORD_BYTES);
}

/* The first mark from `at` on; at or past `limit` if there is none before that. */
static inline size_t next_mark(const uint64_t *words, size_t at, size_t limit)
{
	for (; at < limit; at += WORD_BYTES) {
		uint64_t bits = bits_from(words, at);
		if (bits)
			return at + (size_t)__builtin_ctzll(bits);
	}
	return limit;
}

/* Returns whether it took every row that ends within the limit. */
static inline bool take_keyed(Splitter *splitter, const char *text, size_t limit)
{
	const Marks *marks = &splitter->marks;
	const Dialect dialect = splitter->dialect;
	size_t start = 0, count = 0, end;
	for (; (end = next_mark(marks->ends, start, limit)) < limit; start = end + 1) {
		size_t from = start;
		for (size_t column = 1; column < dialect.column && from <= end; column++)
			from = next_mark(marks->separators, from, end) + 1;
		if (from > end)
			break;
		size_t to = next_mark(marks->separators, from, end);
		Span cell = { text + from, MIN(to, end) - from };
		if (from == start && to >= end && dialect.is_guessed && cell_hides_separator(cell))
			break;
		splitter->routes[count++] = (Route){ (uint32_t)end + 1, cell_chute(cell, splitter->chutes) };
	}
	splitter->size = start;
	splitter->count = count;
	return end >= limit;
}

/* Gives back the first row that has too many separators, and all after it. Returns whether there is none. */
static inline bool keep_narrow(Splitter *splitter, size_t words)
{
	const uint64_t *separators = splitter->marks.separators;
	uint32_t before[WINDOW_WORDS + 1] = { 0 };
	for (size_t word = 0; word < words; word++)
		before[word + 1] = before[word] + (uint32_t)__builtin_popcountll(separators[word]);
	for (size_t row = 0, earlier = 0; row < splitter->count; row++) {
		size_t end = splitter->routes[row].end - 1, word = end / WORD_BYTES;
		size_t total =
			before[word] + (size_t)__builtin_popcountll(separators[word] &
								    ((UINT64_C(1) << end % WORD_BYTES) - 1));
		if (total - earlier >= splitter->dialect.width) {
			splitter->count = row;
			splitter->size = row ? splitter->routes[row - 1].end : 0;
			return false;
		}
		earlier = total;
	}
	return true;
}

static inline bool route_portably(Splitter *splitter, const char *text, size_t words)
{
	bool took_all = take_keyed(splitter, text, words * WORD_BYTES);
	return (!splitter->dialect.width || keep_narrow(splitter, words)) && took_all;
}

#ifdef __x86_64__
/* The same, compiled for the instructions that shift and count bits in one step. */
__attribute__((target("bmi,bmi2,popcnt"), flatten)) static bool route_with_bmi(Splitter *splitter,
									       const char *text, size_t words)
{
	return route_portably(splitter, text, words);
}
#endif

static bool route(Splitter *splitter, const char *text, size_t words)
{
#ifdef __x86_64__
	if (X86_HAS(BMI1, "bmi") && X86_HAS(BMI2, "bmi2"))
		return route_with_bmi(splitter, text, words);
#endif
	return route_portably(splitter, text, words);
}

/* Returns whether all was regular. */
static bool take_marked(Splitter *splitter, const char *text, size_t words)
{
	const Dialect *dialect = &splitter->dialect;
	splitter->marker(text, words, dialect->terminator, dialect->separator, &splitter->marks);
	bool has_quotes = splitter->marks.has_quotes && dialect->quoting != QUOTES_ARE_TEXT;
	size_t regular = has_quotes ? hide_quoted(splitter, text, words) : words;
	if (dialect->column)
		return route(splitter, text, regular) && regular == words;
	take_block(splitter, regular, words);
	return regular == words;
}

static RowStatus take_one(Splitter *splitter, Span text, bool last)
{
	const Dialect *dialect = &splitter->dialect;
	Span row, cell;
	RowStatus status = row_find(
		dialect, (Span){ text.text + splitter->size, text.length - splitter->size }, last, &row);
	if (status != ROW_SOUND || (dialect->column && (status = row_key(dialect, row, &cell)) != ROW_SOUND))
		return status;
	splitter->size += row.length;
	if (dialect->column)
		splitter->routes[splitter->count] =
			(Route){ (uint32_t)splitter->size, cell_chute(cell, splitter->chutes) };
	splitter->count++;
	return ROW_SOUND;
}

RowStatus splitter_take(Splitter *splitter, Span text, size_t goal, bool last)
{
	goal = MIN(goal, WINDOW_BYTES);
	splitter->size = splitter->count = 0;
	if (take_marked(splitter, text.text, MIN(text.length, goal) / WORD_BYTES) && splitter->count > 0)
		return ROW_SOUND;
	RowStatus status = ROW_SOUND;
	while (status == ROW_SOUND && splitter->size < goal)
		status = take_one(splitter, text, last);
	return status;
}
