/* What people type out of habit from xargs and GNU parallel, and partrun's way to say it. */
#pragma once

/* For a word that partrun does not know, such as "-P4", "--joblog=x" or ":::". NULL if it is no habit. */
const char *habit_advice(const char *word);

/* For a value that an option, given by its long name, would take elsewhere. NULL if it is no habit. */
const char *habit_value_advice(const char *option, const char *value);
