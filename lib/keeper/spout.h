/* A task's standard input, as it arrives over the channel. Never blocks. Needs only the C library. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* All zero to begin with. */
typedef struct {
	bool is_open;
	bool has_ended;
	int ends[2];
	char *waiting;
	size_t room;
	size_t from;
	size_t to;
	uint64_t written; /* for this task */
	uint64_t taken;   /* written or dropped, for all tasks */
} Spout;

/* Returns the task's end, which stays the spout's, or -1 with errno set. */
int spout_open(Spout *spout);
/* Drops what is left. */
void spout_close(Spout *spout);

/* While it is closed the bytes are dropped. Fails only for want of memory. */
bool spout_add(Spout *spout, const char *bytes, size_t size);
void spout_end(Spout *spout);

/* The descriptor that must become writable for spout_flush to get further, or -1. */
int spout_blocked_on(const Spout *spout);
void spout_flush(Spout *spout);

/* How much the task has read. */
uint64_t spout_read(const Spout *spout);
