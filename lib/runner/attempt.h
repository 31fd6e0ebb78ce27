/* One attempt at a task, from the engine's start to its verdict: what it writes and reports, and why it
 * failed. For this folder only. */
#pragma once

#include "runner/phase.h"

/* With the runner for their context. */
extern const ExecutorEvents attempt_events;

/* The engine's actions of the same names. */
void attempt_start(Phase *phase, Task *task);
void attempt_deliver(Phase *phase, Task *task);
void attempt_discard(Phase *phase, const Action *action);

Binding attempt_binding(const Task *task);
