/* What main and a keeper say to each other. Both ends are the same build, so fields are in host order.
 *
 * A keeper is started as `partrun-keeper VERSION STOP_SIGNAL GRACE_MS DESCRIPTOR_LIMIT`. It reads frames on
 * descriptor 0 and writes them on 1. When its input ends it stops its task, and then exits. */
#pragma once

#include <stdint.h>

enum {
	KEEPER_LOCK_FD = 3,  /* held until the keeper's last task is gone, and never passed to one */
	KEEPER_GIVEN_FD = 4, /* with FrameStart.direct: the task's descriptors 0 to 3, in order */
	TASK_FDS = 4,
	TASK_REPORT_FD = 3,
};

/* Holds the name of the keeper's socket, which hands out the task's descriptor 3. */
#define NOTIFY_VARIABLE "PARTRUN_NOTIFY"

typedef enum {
	/* From the keeper. The first three are bytes that the task wrote to the descriptor of that number. */
	FRAME_OUTPUT = 1,
	FRAME_ERRORS = 2,
	FRAME_REPORTS = 3,
	FRAME_EXIT, /* FrameExit */

	/* From main. */
	FRAME_START,  /* FrameStart, then strings: standard input's path, the arguments, the variables */
	FRAME_STOP,   /* the stop signal now, and KILL after the grace */
	FRAME_KILL,   /* KILL now */
	FRAME_PAUSE,  /* read no output and no errors */
	FRAME_RESUME, /* read them again */
	FRAME_PARK,   /* leave what the task left running, and do nothing but hold it apart from main */
} FrameType;

typedef struct {
	uint32_t type;
	uint32_t size; /* of what follows */
} FrameHeader;

typedef struct {
	uint32_t direct; /* main gave the task's descriptors, so nothing is relayed */
	uint32_t arguments;
	uint32_t variables;
} FrameStart;

/* Sent once the task's own process has ended, and again whenever one of the last two fields turns 0. All
 * that the task had written by then comes first. */
typedef struct {
	int32_t wait_status;
	int32_t start_errno; /* not 0 if the program could not be started */
	int32_t interrupted; /* the keeper itself was told to end, by this signal, and stopped the task */
	int32_t has_descendants;
	int32_t holds_output;
} FrameExit;
