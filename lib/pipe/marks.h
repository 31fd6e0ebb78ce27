/* Finds the bytes that give text its structure, 64 at a time: bit i of word w stands for byte 64 * w + i. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* From 2.34 on, glibc tells what the processor can do. The compiler's own test asks the processor again as
 * every partrun starts, which under a hypervisor takes a twentieth of that start. */
#if defined(__x86_64__) && __has_include(<sys/platform/x86.h>)
#include <sys/platform/x86.h>
#endif
#ifdef CPU_FEATURE_ACTIVE
#define X86_HAS(libc_name, compiler_name) CPU_FEATURE_ACTIVE(libc_name)
#else
#define X86_HAS(libc_name, compiler_name) __builtin_cpu_supports(compiler_name)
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
