/* Reads a stream that main feeds, no faster than a node takes it. Loop thread only. */
#pragma once

#include "loop/loop.h"

typedef struct Pump Pump;

/* Gets each piece, and last of all one of size 0. It may not close the pump. */
typedef void (*PumpSink)(void *context, const char *bytes, size_t size);

/* Reads nothing yet. On failure, NULL with errno set. */
Pump *pump_open(Loop *loop, const char *path, PumpSink sink, void *context);
/* Accepts NULL. */
void pump_close(Pump *pump);

/* Lets it read so many bytes from now on, in place of what was left of the last allowance. */
void pump_allow(Pump *pump, size_t allowance);
/* How much is there to be read. */
size_t pump_waiting(const Pump *pump);
