/* Each verb returns its exit status, unless it sets an error, whose code is then the status. */
#pragma once

#include "base/json.h"
#include "settings/options.h"
#include "store/runs.h"

int verb_run(Options *options, GError **error); /* every verb that starts tasks */
int verb_notify(Options *options, GError **error);
int verb_status(Options *options, GError **error);
int verb_response(Options *options, GError **error);
int verb_logs(Options *options, GError **error);
int verb_report(Options *options, GError **error);
int verb_wait(Options *options, GError **error);
int verb_cancel(Options *options, GError **error);
int verb_history(Options *options, GError **error);
int verb_prune(Options *options, GError **error);
int verb_settings(Options *options, GError **error);

/* What partrun starts itself as (background/dispatcher.h). */
int run_job(const char *state, const char *id, GError **error);

/* Opens the state and finds the run that the first operand names, or the latest. The caller frees both. */
Run *open_run(const Options *options, Store **store, GError **error);

/* On one line of standard output. */
void print_json(const json_t *value);
/* On standard error, after the program's name. */
void print_error(const GError *error);
/* Prints the response on standard error if a person is there to read it, or if something went wrong. */
void print_response_if_due(const json_t *response, bool quiet);
