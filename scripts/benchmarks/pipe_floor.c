/* pipe_floor FILE PROGRAM [ARG...] reads the file, and writes its pieces to two children in turn. It looks at
 * no row, so its time is what the kernel takes to copy them through pipes. */
#include <err.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	CHILDREN = 2,
	PIPE_BYTES = 1 << 20,
	PIECE_BYTES = 256 * 1024,
};

/* Returns its input. */
static int start_child(char **command)
{
	int ends[2];
	if (pipe2(ends, O_CLOEXEC) < 0)
		err(1, "pipe");
	fcntl(ends[1], F_SETPIPE_SZ, PIPE_BYTES);
	if (fork() == 0) {
		dup2(ends[0], STDIN_FILENO);
		execvp(command[0], command);
		err(127, "%s", command[0]);
	}
	close(ends[0]);
	return ends[1];
}

int main(int argc, char **argv)
{
	static char piece[PIECE_BYTES];
	int file = argc > 2 ? open(argv[1], O_RDONLY | O_CLOEXEC) : -1;
	if (file < 0)
		errx(2, "usage: pipe_floor FILE PROGRAM [ARG...]");
	int inputs[CHILDREN];
	for (int i = 0; i < CHILDREN; i++)
		inputs[i] = start_child(argv + 2);
	for (ssize_t size, turn = 0; (size = read(file, piece, sizeof piece)) != 0; turn++)
		if (size < 0 || write(inputs[turn % CHILDREN], piece, (size_t)size) != size)
			err(1, "%s", argv[1]);
	for (int i = 0; i < CHILDREN; i++)
		close(inputs[i]);
	int failed = 0;
	for (int status; wait(&status) > 0;)
		failed |= status != 0;
	return failed;
}
