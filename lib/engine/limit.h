/* The timeouts of an attempt under way. For this folder only. */
#pragma once

#include "engine/moves.h"

/* Sets its timer to its nearest limit. */
void limit_watch(Engine *engine, Task *task);
/* Its timer has fired. */
void limit_check(Engine *engine, Task *task, int64_t now);
