/* The phase in which a run's own tasks run. For this folder only. */
#pragma once

#include "runner/phase.h"

/* The plan must be made. */
void tasks_run(Runner *runner);

/* For the sources: gives the phase the policy that the options ask for, runs it to its end, and frees its
 * executor. */
void tasks_watch(Phase *phase);
