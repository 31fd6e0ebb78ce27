/* The host of --call: a persistent worker that calls one function for each message (call/message.h). Needs
 * only the C library, so that it brings no other into the user's process. */
#pragma once

#include "call/partrun.h"

/* Loads LIBRARY:FUNCTION. On failure it says why on standard error, and returns NULL. */
PartrunFunction *host_load(const char *call);

/* Serves the messages on standard input until that ends. Returns the exit status. */
int host_serve(PartrunFunction *function);
