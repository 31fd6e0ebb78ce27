/* What main and a keeper say to each other. Both ends are the same build, so fields are in host order.
 *
 * A keeper is started as `partrun-keeper VERSION STOP_SIGNAL GRACE_MS DESCRIPTOR_LIMIT`. It reads frames on
 * descriptor 0 and writes them on 1. When its input ends it stops its task, and then exits.
 *
 * On a node it has two more arguments, `LEASE_MS FOLDER`, and opens with a line of text, its greeting. */
#pragma once

#include <stdint.h>

enum {
	KEEPER_LOCK_FD = 3,  /* held until the keeper's last task is gone, and never passed to one */
	KEEPER_GIVEN_FD = 4, /* with WIRING_DIRECT: the task's descriptors 0 to 3, in order */
	TASK_FDS = 4,
	TASK_REPORT_FD = 3,
	/* So many reads of 64 KiB empty the largest pipe, yet end while a task writes on. */
	TASK_DRAIN_READS = 17,
	/* A keeper on a node tells of the input that it has passed on at least once for so many bytes. */
	INPUT_RECEIPT_SIZE = 64 * 1024,
	/* In place of a signal's number in FrameExit. */
	INTERRUPTED_BY_SILENCE = -1,
	/* All that follows the greeting is XORed with this, because srun makes a write for each line. The
	 * byte that becomes a line end is none of UTF-8's. */
	NODE_MASK = '\n' ^ 0xc1,
};

/* Holds the name of the keeper's socket, which hands out the task's descriptor 3. */
#define NOTIFY_VARIABLE "PARTRUN_NOTIFY"

/* The greeting goes on with the version, the path of the keeper's copy of a share, and the node's name. */
#define KEEPER_GREETING "partrun-keeper "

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
	FRAME_HOLD,   /* nor reports */
	FRAME_RESUME, /* read them again */
	/* Leave what the task left running, and hold it apart. The keeper does nothing else from then on. On
	 * a node a successor sends the frame back, and is ready for the next task. */
	FRAME_PARK,
	FRAME_MANNER,  /* FrameManner */
	FRAME_OUTLAST, /* TreeProcesses: do nothing but hold the lock until they have ended, and exit */

	/* To a keeper on a node. */
	FRAME_SHARE,     /* what its copy of a share is to hold */
	FRAME_INPUT,     /* bytes for the task's standard input */
	FRAME_INPUT_END, /* there are no more; also for WIRING_GUARDED */
	/* From it, FrameBeat and a line end, since Slurm holds back an unfinished line. Main sends the
	 * FrameBeat back. */
	FRAME_BEAT,
	FRAME_LEAVING, /* its last word: a task that has had no FRAME_EXIT was not started */
} FrameType;

typedef struct {
	uint32_t type;
	uint32_t size; /* of what follows */
} FrameHeader;

typedef enum {
	WIRING_RELAYED,
	WIRING_DIRECT, /* main gave the task's descriptors, so nothing is relayed */
	/* Relayed, and standard input is a pipe that the keeper too holds open until FRAME_INPUT_END, so that
	 * the task cannot take main's death for the end of its input. */
	WIRING_GUARDED,
	WIRING_FED,    /* relayed, with standard input from FRAME_INPUT */
	WIRING_WORKER, /* fed, and an answer never overtakes the output that was written before it */
} Wiring;

typedef struct {
	uint32_t wiring;
	uint32_t arguments;
	uint32_t variables;
} FrameStart;

/* Sent once the task's own process has ended, and again whenever one of the two flags turns 0. All that the
 * task had written by then comes first. */
typedef struct {
	int32_t wait_status;
	int32_t start_errno; /* not 0 if the program could not be started */
	int32_t interrupted; /* the keeper itself was told to end, by this signal, and stopped the task */
	int16_t has_descendants;
	int16_t holds_output;
	uint64_t input_read; /* of what FRAME_INPUT brought it */
	/* Unless 0, all else is void, and the keeper takes no other task: KILL does not end this process of
	 * the task's, or with -1 one that /proc hides. The keeper stays for as long as that does. */
	int64_t survivor;
} FrameExit;

/* How to stop the task from now on. */
typedef struct {
	int64_t stop_signal;
	int64_t grace_ms;
	int64_t linger_ms;   /* how long it may take to end by itself once the channel has closed */
	int64_t signals_one; /* while its own process lives, only that gets the stop signal */
} FrameManner;

/* The keeper may work until LEASE_MS after the `sent_at_ms` that main last sent back. So however late frames
 * arrive, it has begun to stop its task by LEASE_MS after main last heard it. */
typedef struct {
	int64_t sent_at_ms;
	uint64_t input_taken; /* bytes of FRAME_INPUT, for all its tasks, that it no longer holds */
	uint64_t is_reply;    /* it only acknowledges an echo, so its own echo gets no reply */
} FrameBeat;
