#include "base/signals.h"

#include <sys/wait.h>

int code_of_exit(int wait_status)
{
	return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : EXIT_BY_SIGNAL + WTERMSIG(wait_status);
}

sigset_t signals_mask_one(int how, int signal)
{
	sigset_t one;
	sigset_t before;
	sigemptyset(&one);
	sigaddset(&one, signal);
	pthread_sigmask(how, &one, &before);
	return before;
}
