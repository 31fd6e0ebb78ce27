/* All that ends a run early: signals, the deadline, a request, an error. Each is noted as main's message, and
 * stops the phase under way. Of several, the one whose exit status comes first stands. */
#pragma once

#include "runner/state.h"

/* Blocks the signals, and starts to watch them and the deadline. */
bool stop_watch(Runner *runner, int64_t began_at, GError **error);
void stop_unwatch(Runner *runner);
/* Lets signals end the process again. Nothing may be running. */
void stop_expose(void);
/* Takes note of a signal or a deadline that has come while the loop did not turn. */
void stop_catch_up(Runner *runner);

void stop_on_request(Runner *runner);
void stop_on_closed_output(Runner *runner);
/* Bad input only halts the phase: what has started may finish. */
void stop_on_error(Runner *runner, const GError *error);

/* Sets how long the phase that begins now may take. Past the deadline it has the grace and no more, and so
 * has a mere clean-up after any stop. */
void stop_bound_phase(Runner *runner, bool is_cleanup);
