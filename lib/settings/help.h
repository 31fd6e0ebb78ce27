/* What --help prints, made from the tables of verbs and options. Lines fit 80 columns and end in a newline.
 * The caller frees the text. */
#pragma once

#include "settings/table.h"

char *help_overview(void);
char *help_for_verb(Verb verb);

/* What an option's line says of it under that verb. */
char *help_describe(const Option *option, Verb verb);

extern const char *const help_group_titles[GROUP_COUNT];
