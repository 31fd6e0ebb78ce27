/* The user's options for srun, read as srun reads them, and vetted: none may cut a keeper off from main. */
#pragma once

#include "base/error.h"

typedef struct {
	const char *name;
	char letter;
} Spelling;

/* The first option that has one of the spellings, which end with a NULL name. NULL if there is none. */
const char *srun_options_find(const GPtrArray *options, const Spelling *spellings);

/* Fails with an ERROR_INPUT. */
bool srun_options_check(const GPtrArray *options, GError **error);

/* Takes `environment`, and returns it without the variables that stand for options about srun's streams. */
char **srun_options_drop_variables(char **environment);
