/* What --help prints, made from the tables of verbs and options. Lines fit 80 columns and end in a newline.
 * The caller frees the text. */
#pragma once

#include "settings/options.h"

char *help_overview(void);
char *help_for_verb(Verb verb);
