/* The phase in which a run's own tasks run. For this folder only. */
#pragma once

#include "runner/state.h"

/* The plan must be made. */
void tasks_run(Runner *runner);
