/* What people type out of habit from xargs, GNU parallel and curl, and partrun's way to say it. */
#pragma once

#include "settings/verb.h"

/* For a word that partrun does not know, such as "-P4", "--joblog=x" or ":::". NULL if it is no habit. */
const char *habit_advice(const char *word);

/* The same for an option that this verb does not take. */
const char *habit_option_advice(Verb verb, const char *word);

/* The name of the verb that does what the word says, such as "cancel" for "kill". NULL if there is none. */
const char *habit_verb(const char *word);

/* For a value that an option, given by its long name, would take elsewhere. NULL if it is no habit. */
const char *habit_value_advice(const char *option, const char *value);
