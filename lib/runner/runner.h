/* Takes a run from its options to its response. One runner to a process, on its first thread. */
#pragma once

#include "background/detach.h"
#include "base/json.h"
#include "runner/plan.h"

typedef struct Runner Runner;

/* Does all that can refuse a run before anything is stored or started: takes its name, reads its list and
 * checks its WORK. It may wait, for the name or for input, and leaves signals as they are. Borrows the
 * options, which a task file may add to. */
Runner *runner_prepare(Options *options, GError **error);
/* The same for what an earlier run left unfinished. `options` are those of `resume`. `limit_wait` is told
 * the run's deadline, before any wait. */
Runner *runner_prepare_resume(const Options *options, void (*limit_wait)(int64_t ms), GError **error);

/* The same for a job whose turn has come. NULL if it has not, or if it cannot start, which is then its
 * response. `options` hold only the state. */
Runner *runner_prepare_job(const Options *options, int64_t id, GError **error);

/* Stores the prepared run, and leaves the caller, who learns its id. Takes the detachment. Returns whether it
 * is to be executed now: a job that must wait its turn is left to the dispatcher. */
bool runner_detach(Runner *runner, Detachment *detachment, GError **error);

typedef struct {
	json_t *response; /* NULL if it could not be stored; the caller's */
	GError *error;    /* one that the response does not tell of, or NULL; the caller's */
	int signal;       /* by which the process is to end, or 0 */
	bool can_speak;   /* standard error still has a reader */
} Conclusion;

/* Runs it, and leaves nothing running. `began_at` is when its deadline started, in monotonic microseconds.
 * The signals that stop a run are blocked from here on. */
Conclusion runner_execute(Runner *runner, int64_t began_at);
/* For --dry-run: runs only the list command, if there is one, and returns the plan, which stays the runner's.
 */
Plan *runner_rehearse(Runner *runner, int64_t began_at, GError **error);

/* The options in force, which on a resume are the earlier run's. */
const Options *runner_options(const Runner *runner);

/* Lets go of the run's locks. Accepts NULL. */
void runner_free(Runner *runner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runner, runner_free)
