#include "pipe/marks.h"

#include <glib.h>
#include <string.h>

enum {
	PREFETCH_BYTES = 4096,
};

static uint64_t match_portably(const char *text, char wanted)
{
	const uint64_t ones = 0x0101010101010101;
	const uint64_t low = 0x7F * ones;
	uint64_t found = 0;
	for (int at = 0; at < WORD_BYTES; at += 8) {
		uint64_t bytes;
		memcpy(&bytes, text + at, sizeof bytes);
		bytes = GUINT64_FROM_LE(bytes) ^ ((guchar)wanted * ones);
		uint64_t is_zero = ~(((bytes & low) + low) | bytes | low) >> 7;
		/* The product gathers one bit of each byte in its top byte. */
		found |= (is_zero * 0x0102040810204080) >> 56 << at;
	}
	return found;
}

/* Inlined, it is compiled anew for each set of instructions. */
__attribute__((always_inline)) static inline void find(uint64_t (*match)(const char *, char),
						       const char *text, size_t words, char terminator,
						       char separator, Marks *restrict marks)
{
	size_t end_count = 0;
	uint64_t quotes = 0;
	for (size_t word = 0; word < words; word++, text += WORD_BYTES) {
		/* The processor itself does not fetch ahead into the next page. */
		__builtin_prefetch(text + PREFETCH_BYTES);
		end_count += (size_t)__builtin_popcountll(marks->ends[word] = match(text, terminator));
		marks->separators[word] = match(text, separator);
		quotes |= marks->quotes[word] = match(text, '"');
	}
	marks->end_count = end_count;
	marks->has_quotes = quotes != 0;
}

void marks_find_portably(const char *text, size_t words, char terminator, char separator, Marks *marks)
{
	find(match_portably, text, words, terminator, separator, marks);
}

#ifdef __x86_64__
#include <immintrin.h>

__attribute__((target("avx2"))) static inline uint64_t match_with_avx2(const char *text, char wanted)
{
	__m256i pattern = _mm256_set1_epi8(wanted);
	__m256i first = _mm256_cmpeq_epi8(_mm256_loadu_si256((const void *)text), pattern);
	__m256i second = _mm256_cmpeq_epi8(_mm256_loadu_si256((const void *)(text + 32)), pattern);
	return (uint32_t)_mm256_movemask_epi8(first) | (uint64_t)_mm256_movemask_epi8(second) << 32;
}

__attribute__((target("avx2,popcnt"))) static void
find_with_avx2(const char *text, size_t words, char terminator, char separator, Marks *marks)
{
	find(match_with_avx2, text, words, terminator, separator, marks);
}
#endif

Marker marks_fastest(void)
{
#ifdef __x86_64__
	if (X86_HAS(AVX2, "avx2"))
		return find_with_avx2;
#endif
	return marks_find_portably;
}
