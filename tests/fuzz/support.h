/* What the fuzz targets share. An input opens with a digit for each choice that its target makes. No target
 * starts a process, sends a signal or opens a socket. */
#pragma once

#include "base/error.h"

#include <stdint.h>
#include <string.h>

/* What is not yet taken. No NUL follows it, so that a read past its end is caught. */
typedef struct {
	const char *bytes;
	size_t size;
} Bytes;

/* Each target defines it. A broken promise is a failed assertion. */
void fuzz(Bytes input);

/* These take from the front. At the end they give 0, or an empty text. */
size_t take_choice(Bytes *input, size_t choices);
/* Up to a line end, which is dropped. The caller frees it. */
char *take_line(Bytes *input);
/* At most `size` bytes. */
Bytes take_piece(Bytes *input, size_t size);
/* The size of a read, from 1. */
size_t take_piece_size(Bytes *input);

/* A copy that ends at the first NUL. The caller frees it. */
char *text_of(Bytes input);
/* A file in memory, the same each time, that now holds these bytes. Its descriptor is at the start. */
int file_of(Bytes input);
const char *path_of(Bytes input);

/* A failure comes with a sentence, and a success with none. Clears the error, and returns `succeeded`. */
bool check_outcome(bool succeeded, GError **error);
