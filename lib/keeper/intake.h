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
} Intake;

/* Returns the task's end, which stays the intake's, or -1 with errno set. */
int intake_open(Intake *intake);
/* Drops what is left. */
void intake_close(Intake *intake);

/* While it is closed the bytes are dropped. Fails only for want of memory. */
bool intake_add(Intake *intake, const char *bytes, size_t size);
void intake_end(Intake *intake);

/* The descriptor that must become writable for intake_flush to get further, or -1. */
int intake_blocked_on(const Intake *intake);
void intake_flush(Intake *intake);

/* How much the task has read. */
uint64_t intake_read(const Intake *intake);
