/* A response as a person reads it. */
#pragma once

#include "base/json.h"

#include <stdbool.h>

/* Appends whole lines. `brief` leaves out all but the first few messages of each severity. */
void present_response(GString *out, const json_t *response, bool brief);
/* Appends a message's threads, as in "threads 1-4,7". */
void present_threads(GString *out, const json_t *threads);
