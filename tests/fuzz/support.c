#include "support.h"

#include "base/fd.h"

#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	fuzz((Bytes){ (const char *)data, size });
	return 0;
}

Bytes take_piece(Bytes *input, size_t size)
{
	Bytes piece = { input->bytes, MIN(size, input->size) };
	input->bytes += piece.size;
	input->size -= piece.size;
	return piece;
}

size_t take_choice(Bytes *input, size_t choices)
{
	Bytes digit = take_piece(input, 1);
	return digit.size ? (uint8_t)(*digit.bytes - '0') % choices : 0;
}

size_t take_piece_size(Bytes *input)
{
	return 1 + take_choice(input, UINT8_MAX);
}

char *take_line(Bytes *input)
{
	const char *end = memchr(input->bytes, '\n', input->size);
	char *line = text_of(take_piece(input, end ? (size_t)(end - input->bytes) : input->size));
	take_piece(input, 1);
	return line;
}

char *text_of(Bytes input)
{
	return g_strndup(input.bytes, strnlen(input.bytes, input.size));
}

int file_of(Bytes input)
{
	static int fd = -1;
	if (fd < 0)
		fd = memfd_create("input", MFD_CLOEXEC);
	g_assert_true(fd >= 0 && ftruncate(fd, 0) == 0 && lseek(fd, 0, SEEK_SET) == 0 &&
		      fd_write_at(fd, input.bytes, input.size, 0));
	return fd;
}

const char *path_of(Bytes input)
{
	static char path[sizeof "/proc/self/fd/2147483647"];
	g_snprintf(path, sizeof path, "/proc/self/fd/%d", file_of(input));
	return path;
}

bool check_outcome(bool succeeded, GError **error)
{
	g_assert_true(succeeded ? !*error : *error && *(*error)->message);
	g_clear_error(error);
	return succeeded;
}
