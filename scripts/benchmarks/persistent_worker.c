/* The least that a persistent worker can do: answer each line of standard input on descriptor 3. */
#include <stdio.h>
#include <unistd.h>

int main(void)
{
	static const char answer[] = "done\n";
	const ssize_t size = sizeof answer - 1;

	for (int byte; (byte = getchar_unlocked()) != EOF;) {
		if (byte == '\n' && write(3, answer, size) != size)
			return 1;
	}
	return 0;
}
