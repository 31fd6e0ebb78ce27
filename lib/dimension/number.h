/* Numbers as spreadsheets write them: 1234.5, 1,234.5, 1.234,5, 1 234,5, 1.2E+3. */
#pragma once

#include <stdbool.h>

/* Reads `text` with `mark`, a point or a comma, as its decimal mark. Thousands must be grouped in threes. */
bool number_parse(const char *text, char mark, double *value);
