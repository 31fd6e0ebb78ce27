/* The lines that programs put above a table to describe it. */
#pragma once

#include "dimension/span.h"

/* The separator that Excel's sep= line names, or NUL for any other line. It may have its line end. */
char directive_separator(Span line);
/* Whether the line is PowerShell's #TYPE line. */
bool directive_is_type(Span line);
