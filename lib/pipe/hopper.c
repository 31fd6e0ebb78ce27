#include "pipe/hopper.h"

#include "base/fd.h"
#include "base/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
	/* Memory is taken only as far as the longest row reaches. */
	MOST_HELD = LIMIT_ROW_BYTES + 1,
	MAP_BYTES = 2 << 20,
	INPUT_PIPE_BYTES = 1 << 20,
};

/* Some file systems cannot, and the small files of /proc and /sys have no true size. */
static bool can_map_and_splice(int fd)
{
	struct stat status;
	int ends[2];
	if (fstat(fd, &status) < 0 || !S_ISREG(status.st_mode) || status.st_size < READ_BYTES ||
	    lseek(fd, 0, SEEK_CUR) > status.st_size || pipe2(ends, O_CLOEXEC) < 0)
		return false;
	void *page = mmap(NULL, 1, PROT_READ, MAP_SHARED, fd, 0);
	bool works = page != MAP_FAILED && munmap(page, 1) == 0 &&
		     splice(fd, &(loff_t){ 0 }, ends[1], NULL, 1, 0) == 1;
	close(ends[0]);
	close(ends[1]);
	return works;
}

bool hopper_open(Hopper *hopper, const char *path, const char *origin, GError **error)
{
	int fd = path ? open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK)
		      : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
	*hopper = (Hopper){ .origin = origin, .fd = fd, .held = span_of("") };
	if (fd < 0)
		return error_set_errno(error, ERROR_INPUT, "cannot open %s", origin);
	hopper->is_mapped = can_map_and_splice(fd);
	if (hopper->is_mapped) {
		hopper->position = lseek(fd, 0, SEEK_CUR);
		posix_fadvise(fd, 0, 0, POSIX_FADV_SEQUENTIAL);
		return true;
	}
	hopper->buffer = g_malloc(MOST_HELD);
	fcntl(fd, F_SETPIPE_SZ, INPUT_PIPE_BYTES);
	return true;
}

static void unmap(Hopper *hopper)
{
	if (hopper->mapped_bytes > 0)
		munmap(g_steal_pointer(&hopper->buffer), hopper->mapped_bytes);
	hopper->mapped_bytes = 0;
}

void hopper_close(Hopper *hopper)
{
	unmap(hopper);
	fd_close(&hopper->fd);
	g_clear_pointer(&hopper->buffer, g_free);
}

bool hopper_is_full(const Hopper *hopper)
{
	return hopper->held.length == MOST_HELD;
}

static bool refuse_loss(const Hopper *hopper, GError **error)
{
	return error_set(error, ERROR_INPUT, "%s was cut short, or its disk failed, while it was being read",
			 hopper->origin);
}

static bool map_more(Hopper *hopper, GError **error)
{
	struct stat status;
	if (fstat(hopper->fd, &status) < 0 || status.st_size < hopper->position)
		return refuse_loss(hopper, error);
	hopper->ended = status.st_size == hopper->position;
	if (hopper->ended)
		return true;
	int64_t start = hopper->position - (int64_t)hopper->held.length;
	int64_t end = MIN(MIN(hopper->position + MAP_BYTES, start + MOST_HELD), status.st_size);
	int64_t base = start - start % sysconf(_SC_PAGESIZE);
	unmap(hopper);
	char *pages =
		mmap(NULL, (size_t)(end - base), PROT_READ, MAP_SHARED | MAP_POPULATE, hopper->fd, base);
	if (pages == MAP_FAILED)
		return error_set_errno(error, ERROR_INPUT, "cannot read %s", hopper->origin);
	hopper->buffer = pages;
	hopper->mapped_bytes = (size_t)(end - base);
	hopper->held = (Span){ pages + (start - base), (size_t)(end - start) };
	/* Whoever shares standard input sees it as read. */
	lseek(hopper->fd, hopper->position = end, SEEK_SET);
	return true;
}

bool hopper_read(Hopper *hopper, GError **error)
{
	if (hopper->is_mapped)
		return map_more(hopper, error);
	Span *held = &hopper->held;
	if (held->text != hopper->buffer)
		held->text = memmove(hopper->buffer, held->text, held->length);
	ssize_t size =
		read(hopper->fd, hopper->buffer + held->length, MIN(READ_BYTES, MOST_HELD - held->length));
	if (size < 0)
		return errno == EAGAIN || errno == EINTR ||
		       error_set_errno(error, ERROR_INPUT, "cannot read %s", hopper->origin);
	held->length += (size_t)size;
	hopper->ended = size == 0;
	return true;
}

static _Thread_local sigjmp_buf *escape;

static void leave_lost_page(int number)
{
	if (escape)
		siglongjmp(*escape, 1);
	signal(number, SIG_DFL);
	raise(number);
}

bool hopper_guard(const Hopper *hopper, bool (*work)(void *context), void *context, GError **error)
{
	signals_mask_one(SIG_UNBLOCK, SIGBUS);
	sigaction(SIGBUS, &(struct sigaction){ .sa_handler = leave_lost_page }, NULL);

	sigjmp_buf landing;
	if (sigsetjmp(landing, true)) {
		escape = NULL;
		return refuse_loss(hopper, error);
	}
	escape = &landing;
	bool is_done = work(context);
	escape = NULL;
	return is_done;
}
