/* The two ends of making Options, between which assignments are added. Private to this folder. */
#pragma once

#include "settings/assignments.h"

/* Options that hold only the verb's defaults, as assignments. */
Options *resolve_begin(Verb verb);

/* Settles conflicts, sets every field from the assignments that hold, and checks the whole. */
bool resolve_finish(Options *options, GError **error);

/* The part of that which only copies each assignment that holds into its field. */
void resolve_store_fields(Options *options);
