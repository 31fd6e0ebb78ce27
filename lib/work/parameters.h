/* The run's parameters: the members of --params, then each -p. */
#pragma once

#include "work/template.h"

typedef struct Parameters Parameters;

/* Adds them to the glossary, which must not be searched after a failure or after they are freed. */
Parameters *parameters_new(Glossary *glossary, GError **error);

/* The set of PlaceholderKind in their values. */
unsigned parameters_uses(const Parameters *parameters);

/* Appends PARTRUN_PARAM_<NAME> for each and then PARTRUN_PARAMS, each ending in a NUL. Those that use one of
 * the `lacking` kinds are left out. Fails for a value that is not UTF-8, which JSON cannot hold. */
bool parameters_append(const Parameters *parameters, const Values *values, unsigned lacking,
		       GString *variables, GError **error);

/* Appends copies of each one's name and of its value to `pairs`. */
bool parameters_list(const Parameters *parameters, const Values *values, GPtrArray *pairs, GError **error);

/* Accepts NULL. */
void parameters_free(Parameters *parameters);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Parameters, parameters_free)
