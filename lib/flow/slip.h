/* Tells a name that was meant to have an effect from one of the user's own. For this folder only. */
#pragma once

#include "base/error.h"

/* Whether what was typed is the name but for an edit, or two if the name is long. It may be the name. */
bool slip_is_near(const char *typed, const char *name);
/* What a key that other tools use is called here, or NULL. */
const char *slip_of_habit(const char *key);
/* Refuses the key, unless `meant` is NULL. */
bool slip_check(const char *key, const char *meant, GError **error);
