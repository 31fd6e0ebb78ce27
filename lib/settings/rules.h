/* Which options exclude each other, and which need each other. */
#pragma once

#include "settings/assignments.h"

/* Of two that exclude each other, turns off the one from the weaker layer. In one layer they are an error. */
bool rules_settle_conflicts(Assignments *assignments, GError **error);

/* Checks finished Options for what is missing, or would have no effect. */
bool rules_check_needs(const Options *options, GError **error);

/* The part of that which is about --name. Under `flow` it is left until the task file has been read. */
bool rules_check_name(const Options *options, GError **error);
