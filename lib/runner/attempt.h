/* One attempt at a task, from the engine's start to its verdict: what it writes and reports, and why it
 * failed. For this folder only. */
#pragma once

#include "runner/phase.h"

/* With the runner for their context. */
extern const ExecutorEvents attempt_events;

/* The engine's actions of the same names. */
void attempt_start(Phase *phase, Task *task);
void attempt_stop(Phase *phase, const Action *action);
void attempt_deliver(Phase *phase, Task *task);
void attempt_discard(Phase *phase, const Action *action);

/* Lets those proceed whose pledges were noted before this time. */
void attempt_honour_pledges(Runner *runner, int64_t as_of);

Binding attempt_binding(const Task *task);
