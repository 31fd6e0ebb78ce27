/* Splits a line as a shell would, except that a backslash is only a backslash, as in a Windows path. */
#pragma once

#include "base/error.h"

typedef enum {
	WORDS_OF_TASK,    /* a word that begins with # begins a comment */
	WORDS_OF_COMMAND, /* a word that begins with a bare |, > or the like is refused */
} WordsOf;

/* The words without their quotes, in an array that frees them. */
GPtrArray *words_split(const char *text, size_t length, WordsOf of, GError **error);
