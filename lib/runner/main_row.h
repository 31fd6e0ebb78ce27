/* Main's own status row, task 0. Its element is the step under way, or else the first that failed. For this
 * folder only. */
#pragma once

#include "runner/state.h"

/* Writes the row, with this step's name, or with NULL none. */
void main_row_show(Runner *runner, const char *step);
/* A step's task has ended. */
void main_row_note_step(Runner *runner, const Task *task);

/* A message from main. */
void main_row_say(Runner *runner, Severity severity, const char *format, ...) G_GNUC_PRINTF(3, 4);
