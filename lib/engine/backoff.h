/* How long to wait before trying again. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* `first_us` after the first failure, doubled for each further one up to an hour, plus up to a quarter at
 * random. Never less than `first_us`. */
int64_t backoff_us(int64_t first_us, int failures, GRand *jitter);
