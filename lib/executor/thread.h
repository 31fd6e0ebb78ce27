/* One thread of the executor for commands: the attempt in hand, its process, and the verdict on both. For
 * process.c only. */
#pragma once

#include "executor/process.h"

/* What the threads share. */
typedef struct {
	Loop *loop;
	ProcessSetup setup;
	Launch launch;
	GString *message;
	bool hurried;
	bool has_started;
	bool has_answered;
} Crew;

/* What is known of the attempt in hand. */
typedef struct {
	Task *task;
	bool awaits_keeper;
	bool answered; /* by `done` or `failed` */
	int code;      /* that a function returned */
	size_t handed; /* bytes that the worker was sent */
	char *fault;   /* why it has failed, whatever its process exits with */
} InHand;

/* What is known of the process, which under --persistent outlasts the attempt. */
typedef struct {
	char *program;
	int64_t started_at;
	bool is_worker;
	bool must_read_input;
	bool has_answered;
	bool ready;
	bool told_to_stop;
	bool exited;
	FrameExit exit;
} Process;

/* Its maker fills the first three, and leaves the rest 0. */
typedef struct {
	Crew *crew;
	int number;
	Link *link;
	bool is_away; /* as the engine sees it */
	ReportReader reports;
	InHand in_hand;
	Process process;
} Thread;

/* For the thread's link, with the thread as their context. */
extern const LinkEvents thread_link_events;

void thread_start(Thread *thread, Task *task);
/* Stops the attempt in hand. */
void thread_stop(Thread *thread);
