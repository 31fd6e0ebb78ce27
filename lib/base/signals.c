#include "base/signals.h"

sigset_t signals_mask_one(int how, int signal)
{
	sigset_t one;
	sigset_t before;
	sigemptyset(&one);
	sigaddset(&one, signal);
	pthread_sigmask(how, &one, &before);
	return before;
}
