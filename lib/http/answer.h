/* An answer as it comes in: its status, its headers, and its body unpacked. libcurl could unpack it, but
 * takes a packed body that stops short for a whole one. For this folder only. */
#pragma once

#include "http/libcurl.h"

#define ANSWER_ENCODINGS "gzip"

typedef struct {
	int status;       /* 0 until a final one has come */
	GString *headers; /* name, NUL, value, NUL, and so on */
	size_t head_size;
	bool head_ended;
	bool has_body;
	z_stream *packed;
	bool pack_ended;
} Answer;

typedef void (*AnswerReader)(void *context, const char *bytes, size_t size);

void answer_init(Answer *answer);
/* Makes it ready for another. */
void answer_reset(Answer *answer);
void answer_clear(Answer *answer);

/* Takes one line of the head, with its line end. Fails if that makes the head too large. */
bool answer_add_line(Answer *answer, const char *line, size_t size);
bool answer_head_is_too_large(const Answer *answer);
/* The compression of its body if that is one which we cannot undo, or NULL. */
const char *answer_foreign_packing(const Answer *answer);
/* Whether its body is compressed more than once. We undo only one layer. */
bool answer_is_packed_twice(const Answer *answer);
/* The value of the header of that name, counting equal ones from 0, or NULL. */
const char *answer_header(const Answer *answer, const char *name, size_t index);

/* Passes on what these bytes of the body unpack to. Fails if they are damaged. */
bool answer_add_body(Answer *answer, const char *bytes, size_t size, AnswerReader read, void *context);
/* Whether it stops in its head, or in the middle of packed data. libcurl notices neither. */
bool answer_is_cut(const Answer *answer);
