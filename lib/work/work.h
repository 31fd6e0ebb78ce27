/* A run's WORK, checked once and then turned into a command for each attempt. Loop thread only. */
#pragma once

#include "work/request.h"

typedef struct Work Work;

/* Lists of strings, each ending in a NUL. The caller owns both, and reuses them. */
typedef struct {
	GString *arguments;
	GString *variables; /* NAME=VALUE, to be laid over work_environment() */
} Command;

/* Checks the command or script, the parameters and every placeholder in them and in --output-file.
 * Every failure is an ERROR_INPUT. */
Work *work_new(const Scope *scope, GError **error);

/* Replaces what `command` held. Under --persistent the binding has no record and stands for the process.
 * Fails when exec could not take the command, or when an element cannot stay one value in it. Under --call
 * the arguments are the elements. With `for_display`, {env:NAME} stays as it was written. */
bool work_command(Work *work, const Binding *binding, bool for_display, Command *command, GError **error);

/* Under `http`, in its place. The request is valid until the next call. */
const Request *work_request(Work *work, const Binding *binding, bool for_display, GError **error);

/* For a TM1 process: each parameter's name and then its value, in an array that frees them. */
GPtrArray *work_parameters(Work *work, const Binding *binding, bool for_display, GError **error);

/* Whether a parameter's value holds a task's elements, or else under `run` the number of its thread. */
bool work_passes_share(const Work *work);

/* Where the task's output goes under --output-file. The caller frees it. */
char *work_output_path(Work *work, const Binding *binding, GError **error);

/* Accepts NULL. */
void work_free(Work *work);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Work, work_free)

/* The next three need no fields in the scope, as they are wanted before the dimensions are read. */

/* The command for one of main's own scripts, as thread 0 and task 0, with the run's variables. */
bool work_step_command(const Scope *scope, const char *script, int attempt, Command *command, GError **error);

/* --once with its placeholders replaced. The caller frees it. */
char *work_once_key(const Scope *scope, GError **error);

/* A digest of the WORK and its parameters as written, with the folder and the date if they matter, by which
 * --once tells other work from the same. */
char *work_fingerprint(const Scope *scope, const char *folder);

/* The caller's environment without the variables of an outer run's task. Free with g_strfreev. */
char **work_environment(void);
