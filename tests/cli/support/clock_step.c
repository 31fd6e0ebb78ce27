/* For LD_PRELOAD: the wall clock is an hour ahead while a file `ahead` exists, and behind with `behind`. */
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum {
	HOUR = 3600,
};

static time_t step(void)
{
	return access("ahead", F_OK) == 0 ? HOUR : access("behind", F_OK) == 0 ? -HOUR : 0;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int clock_gettime(clockid_t clock, struct timespec *now)
{
	int result = (int)syscall(SYS_clock_gettime, clock, now);
	now->tv_sec += clock == CLOCK_REALTIME ? step() : 0;
	return result;
}

int gettimeofday(struct timeval *now, void *zone)
{
	int result = (int)syscall(SYS_gettimeofday, now, zone);
	now->tv_sec += step();
	return result;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
