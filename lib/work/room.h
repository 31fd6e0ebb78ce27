/* How much exec can take. */
#pragma once

#include "work/work.h"

/* The bytes that are left for a Command beside the environment, under this process's stack limit. */
size_t room_measure(void);

/* Fails when one string or all of them are too long. The error names sizes, never values. */
bool room_check(size_t room, const Command *command, GError **error);
