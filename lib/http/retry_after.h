/* The Retry-After header. Needs a client to have been made. */
#pragma once

#include <stdint.h>

/* How long a pause it asks for: a number of seconds, or a date. That is taken against the answer's own
 * `date`, unless this is NULL or unreadable, as the two clocks may differ. Anything else asks for one second.
 */
int64_t retry_after_ms(const char *value, const char *date);
