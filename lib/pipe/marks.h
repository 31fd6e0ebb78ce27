/* Finds the bytes that give text its structure, 64 at a time: bit i of word w stands for byte 64 * w + i. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The C library has asked the processor what it can do. The compiler's own test would ask again as every
 * partrun starts, which under a hypervisor takes a twentieth of that start. */
#if defined(__x86_64__) && __has_include(<sys/platform/x86.h>)
#include <sys/platform/x86.h>
#define HAS_X86_FEATURES
#endif

enum {
	WORD_BYTES = 64,
	WINDOW_WORDS = 256,
	WINDOW_BYTES = WINDOW_WORDS * WORD_BYTES,
};

/* Each array has a spare word, so that 64 bits can be read from any byte's position. */
typedef struct {
	uint64_t ends[WINDOW_WORDS + 1];
	uint64_t separators[WINDOW_WORDS + 1];
	uint64_t quotes[WINDOW_WORDS + 1];
	size_t end_count;
	bool has_quotes;
} Marks;

/* Marks exactly `words` words of the text, WINDOW_WORDS at most. */
typedef void (*Marker)(const char *text, size_t words, char terminator, char separator, Marks *marks);

void marks_find_portably(const char *text, size_t words, char terminator, char separator, Marks *marks);
/* The one that uses this processor's vector instructions, or else the portable one. */
Marker marks_fastest(void);
