/* Main's reading and writing of the frames in keeper/frame.h. */
#pragma once

#include "keeper/frame.h"
#include "work/work.h"

void frames_append(GString *out, FrameType type, const void *payload, size_t size);
/* `input` is a path, or NULL. */
void frames_append_start(GString *out, Wiring wiring, const Command *command, const char *input);

typedef union {
	FrameExit exit;
	FrameBeat beat;
	char beat_with_line_end[sizeof(FrameBeat) + 1];
} FramePayload;

/* A task's bytes come in pieces as they arrive, and any other frame whole. */
typedef struct {
	FrameType type;
	const char *bytes;
	size_t size;
	const FramePayload *payload;
} Frame;

/* All zero to begin with. */
typedef struct {
	FrameHeader header;
	FramePayload payload;
	size_t received;
	bool is_garbled; /* it met what no keeper sends, and yields nothing more */
} FrameReader;

/* Takes bytes from the front until it has something to yield, which is valid until the next call. */
bool frame_reader_next(FrameReader *reader, const char **bytes, size_t *size, Frame *frame);
