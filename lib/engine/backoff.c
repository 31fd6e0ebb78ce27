#include "engine/backoff.h"

int64_t backoff_us(int64_t first_us, int failures, GRand *jitter)
{
	int64_t longest = MAX(first_us, G_TIME_SPAN_HOUR);
	int64_t delay = first_us;
	for (int failure = 1; failure < failures && delay > 0 && delay < longest; failure++)
		delay = MIN(delay * 2, longest);
	return delay + (int64_t)((double)delay * g_rand_double(jitter) / 4);
}
