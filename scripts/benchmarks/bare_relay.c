/* bare_relay COUNT PROGRAM [ARG...] starts two persistent workers and gives one a line whenever it has
 * answered, COUNT times in all. It never sleeps, and captures and records nothing, so its time is what the
 * kernel takes to wake the workers. */
#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

enum {
	WORKERS = 2,
	ANSWER_FD = 3,
};

/* Returns its input. */
static int start_worker(char **command, struct pollfd *answers)
{
	int input[2];
	int output[2];
	if (pipe2(input, O_CLOEXEC) < 0 || pipe2(output, O_CLOEXEC) < 0)
		err(1, "pipe");
	if (fork() == 0) {
		dup2(input[0], STDIN_FILENO);
		dup2(output[1], ANSWER_FD);
		execvp(command[0], command);
		err(127, "%s", command[0]);
	}
	close(input[0]);
	close(output[1]);
	*answers = (struct pollfd){ .fd = output[0], .events = POLLIN };
	return input[1];
}

static void hand_out(int input)
{
	static const char element[] = "123456\n";
	if (write(input, element, sizeof element - 1) < 0)
		err(1, "write");
}

int main(int argc, char **argv)
{
	long count = argc > 2 ? strtol(argv[1], NULL, 10) : 0;
	if (count < WORKERS)
		errx(2, "usage: bare_relay COUNT PROGRAM [ARG...]");

	int inputs[WORKERS];
	struct pollfd answers[WORKERS];
	for (int i = 0; i < WORKERS; i++)
		hand_out(inputs[i] = start_worker(argv + 2, &answers[i]));
	for (long answered = 0; answered < count;) {
		poll(answers, WORKERS, 0);
		for (int i = 0; i < WORKERS; i++) {
			char answer[64];
			if (!answers[i].revents)
				continue;
			if (read(answers[i].fd, answer, sizeof answer) <= 0)
				errx(1, "a worker did not answer");
			if (++answered + WORKERS <= count)
				hand_out(inputs[i]);
		}
	}
	return 0;
}
