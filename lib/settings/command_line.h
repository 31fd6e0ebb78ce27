/* The words after the verb. */
#pragma once

#include "settings/options.h"

/* Adds to the assignments, operands and command of `options`, and sets no other field. */
bool command_line_read(Options *options, char *const *words, GError **error);

/* Whether the words ask for help, whatever else is wrong with them. */
bool command_line_asks_help(Verb verb, char *const *words);
