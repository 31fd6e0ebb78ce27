/* What all parts of the keeper use. Needs only the C library. */
#pragma once

#include <stdint.h>
#include <time.h>
#include <unistd.h>

static inline int64_t now_us(void)
{
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static inline int64_t now_ms(void)
{
	return now_us() / 1000;
}

/* As a timeout for poll. */
static inline int ms_until(int64_t at_ms)
{
	int64_t left = at_ms - now_ms();
	return left < 0 ? 0 : left < INT32_MAX ? (int)left : INT32_MAX;
}

static inline void close_fd(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}
