/* Keeps the live display up to date while the tasks run. For this folder only. */
#pragma once

#include "runner/phase.h"

typedef struct LiveProgress LiveProgress;

/* NULL if there is to be no display. The phase has begun. */
LiveProgress *progress_open(Phase *phase);
/* Takes the display off the terminal. The phase's engine is gone by now. Accepts NULL. */
void progress_close(LiveProgress *progress);
