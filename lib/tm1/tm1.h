/* A run's TM1 servers, with one session each, which is opened when it is first needed. The calls here block,
 * on a loop of their own and with deadlines, so they are for before and after the tasks. An instance, a
 * process or a parameter that is not there is an ERROR_INPUT, and a server that fails an ERROR_FAILED. */
#pragma once

#include "settings/options.h"

typedef struct Tm1 Tm1;

/* One execution. The strings are borrowed. Each array holds a name, its value, the next name, and so on. */
typedef struct {
	const char *instance;
	const char *process; /* or else */
	const char *chore;
	GPtrArray *parameters;
	GPtrArray *offers; /* sent only if the process declares them and `parameters` does not; may be NULL */
	CodeSet ok_status; /* of tm1_statuses: those that only warn */
	bool safe_retry;
} Tm1Call;

/* Frees the two arrays. */
void tm1_call_clear(Tm1Call *call);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tm1Call, tm1_call_clear)

/* Reads nothing yet. Borrows the options, for their settings_paths and tm1_config. */
Tm1 *tm1_new(const Options *options);
/* Logs out of every session. Accepts NULL. */
void tm1_free(Tm1 *tm1);

/* From now on a blocking call asks `heed` every so often whether to go on, and fails with its error if not.
 */
void tm1_heed(Tm1 *tm1, bool (*heed)(void *context, GError **error), void *context);

/* Whether the instance is described soundly. It asks no server. */
bool tm1_check_instance(Tm1 *tm1, const char *instance, GError **error);
/* Whether the server has the process or chore, and the process these parameters; `with_values`, also whether
 * its numeric ones are given numbers. It asks once for each process. */
bool tm1_check_call(Tm1 *tm1, const Tm1Call *call, bool with_values, GError **error);
/* After tm1_check_call: whether the process has a parameter of that name, and one that the call does not
 * give. */
bool tm1_declares(Tm1 *tm1, const Tm1Call *call, const char *parameter);
bool tm1_leaves_parameter(Tm1 *tm1, const Tm1Call *call);

/* Exactly one of `mdx` and `dimension`. With no subset, it is the dimension's leaves. */
typedef struct {
	const char *mdx;
	const char *dimension;
	const char *subset;
} Tm1Set;

/* The members' names, in an array that frees them. */
GPtrArray *tm1_list(Tm1 *tm1, const char *instance, const Tm1Set *set, GError **error);
