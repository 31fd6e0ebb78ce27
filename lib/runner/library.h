/* The WORK of --call, as main sees it: main never loads the library, and leaves that to a host process. */
#pragma once

#include "base/error.h"

/* Appends the words, each with its NUL, that start a host for LIBRARY:FUNCTION. */
bool library_host_command(const char *call, GString *words, GError **error);

/* Has a host try to load it. A missing library or function is an ERROR_INPUT. It blocks. */
bool library_check(const char *call, GError **error);
