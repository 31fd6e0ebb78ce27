/* Where partrun's own executables are: side by side, wherever they were installed. */
#pragma once

#include "base/error.h"

/* The path of the one of that name. The caller frees it. */
char *programs_path(const char *name, GError **error);
