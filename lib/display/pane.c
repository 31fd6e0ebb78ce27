#include "display/pane.h"

#include "base/show.h"
#include "base/signals.h"
#include "display/pipeline.h"

#include <errno.h>
#include <fcntl.h>
#include <langinfo.h>
#include <locale.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

enum {
	USUAL_COLUMNS = 80,
	USUAL_ROWS = 24,
	LAST_WAIT_MS = 1000,
	UNKNOWN_COLUMN = -1,
};

#define SAVE_CURSOR "\0337"
#define RESTORE_CURSOR "\0338"
#define DOWN_OR_SCROLL "\033D"
#define ERASE_RIGHT "\033[K"
#define ERASE_BELOW "\033[J"
#define PLAIN_UNWRAPPED "\033[m\033[?7l"
#define WRAPPED "\033[?7h"
/* From the top left corner, ERASE_BELOW would first copy the frame into some terminals' history. */
#define ERASE_FRAME ERASE_RIGHT SAVE_CURSOR "\033[C" ERASE_BELOW RESTORE_CURSOR

struct Pane {
	int fd; /* opened anew, so that not waiting for it affects nobody else */
	bool colour;
	bool unicode;
	bool is_in_pipeline;
	bool catches_stop;
	bool has_looked_down_pipeline;
	int64_t column;            /* the width of the output's unfinished line */
	atomic_bool feeds_unknown; /* standard output may come back to this terminal */
	atomic_bool has_fed;

	/* `lock` guards these. */
	GString *drawing;
	const char *unsent; /* the rest of that, or of ERASE_FRAME */
	bool shown;
};

/* A signal handler takes it too, so it is no mutex, and is held only with that signal blocked. */
static atomic_flag lock = ATOMIC_FLAG_INIT;
static Pane *the_pane;

static void acquire(void)
{
	while (atomic_flag_test_and_set(&lock))
		poll(NULL, 0, 1);
}

static sigset_t enter(void)
{
	sigset_t before = signals_mask_one(SIG_BLOCK, SIGTSTP);
	acquire();
	return before;
}

static void leave(const sigset_t *before)
{
	atomic_flag_clear(&lock);
	pthread_sigmask(SIG_SETMASK, before, NULL);
}

/* Returns whether nothing is left to send. A terminal that has gone takes all. */
static bool flush(Pane *pane)
{
	size_t size = strlen(pane->unsent);
	ssize_t written = size ? write(pane->fd, pane->unsent, size) : 0;
	pane->unsent += written >= 0 ? (size_t)written : errno == EAGAIN || errno == EINTR ? 0 : size;
	return !*pane->unsent;
}

static bool erase(Pane *pane)
{
	if (flush(pane) && pane->shown) {
		pane->shown = false;
		pane->unsent = ERASE_FRAME;
		return flush(pane);
	}
	return !*pane->unsent;
}

static void catch_stop(void (*handler)(int))
{
	sigaction(SIGTSTP, &(struct sigaction){ .sa_handler = handler, .sa_flags = SA_RESTART }, NULL);
}

static void stop_cleanly(int signal)
{
	int cause = errno;
	catch_stop(SIG_DFL);
	acquire();
	if (the_pane)
		erase(the_pane);
	signals_mask_one(SIG_UNBLOCK, SIGTSTP);
	raise(signal);
	if (the_pane) {
		/* The shell has moved the cursor since. */
		the_pane->shown = false;
		the_pane->unsent = "";
	}
	bool goes_on = the_pane != NULL;
	atomic_flag_clear(&lock);
	if (goes_on)
		catch_stop(stop_cleanly);
	errno = cause;
}

static bool speaks_utf8(void)
{
	locale_t locale = newlocale(LC_CTYPE_MASK, "", (locale_t)0);
	if (!locale)
		return false;
	bool utf8 = g_str_equal(nl_langinfo_l(CODESET, locale), "UTF-8");
	freelocale(locale);
	return utf8;
}

/* After `su`, the controlling terminal can be opened only as /dev/tty. */
static int reopen(int fd)
{
	g_autofree char *path =
		tcgetpgrp(fd) >= 0 ? g_strdup("/dev/tty") : g_strdup_printf("/proc/self/fd/%d", fd);
	return open(path, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
}

Pane *pane_open(int fd)
{
	const char *kind = g_getenv("TERM");
	if (!kind || !*kind || g_str_equal(kind, "dumb") || !isatty(fd) || (fd = reopen(fd)) < 0)
		return NULL;
	const char *no_colour = g_getenv("NO_COLOR");
	struct sigaction stop;
	Pane *pane = g_new(Pane, 1);
	*pane = (Pane){
		.fd = fd,
		.colour = !no_colour || !*no_colour,
		.unicode = speaks_utf8(),
		.is_in_pipeline = pipeline_is_joined(STDIN_FILENO) || pipeline_is_joined(STDOUT_FILENO),
		.catches_stop = sigaction(SIGTSTP, NULL, &stop) == 0 && stop.sa_handler != SIG_IGN,
		.feeds_unknown = pipeline_is_joined(STDOUT_FILENO),
		.drawing = g_string_new(NULL),
		.unsent = "",
	};
	sigset_t mask = enter();
	the_pane = pane;
	leave(&mask);
	if (pane->catches_stop)
		catch_stop(stop_cleanly);
	return pane;
}

static bool clear_within(Pane *pane, int ms)
{
	for (;;) {
		sigset_t mask = enter();
		bool erased = erase(pane);
		leave(&mask);
		if (erased)
			return true;
		if (poll(&(struct pollfd){ .fd = pane->fd, .events = POLLOUT }, 1, ms) <= 0)
			return false;
	}
}

void pane_close(Pane *pane)
{
	if (!pane)
		return;
	clear_within(pane, LAST_WAIT_MS);
	sigset_t mask = enter();
	the_pane = NULL;
	leave(&mask);
	if (pane->catches_stop)
		catch_stop(SIG_DFL);
	close(pane->fd);
	g_string_free(pane->drawing, true);
	g_free(pane);
}

Canvas pane_canvas(const Pane *pane)
{
	struct winsize size = { 0 };
	ioctl(pane->fd, TIOCGWINSZ, &size);
	return (Canvas){ size.ws_col ? size.ws_col : USUAL_COLUMNS, size.ws_row ? size.ws_row : USUAL_ROWS,
			 pane->colour, pane->unicode };
}

/* A pager, a shell's prompt and a question for a password all show in the terminal's modes. */
static bool is_ours(const Pane *pane)
{
	pid_t foreground = tcgetpgrp(pane->fd);
	if (foreground >= 0 && foreground != getpgrp())
		return false;
	struct termios modes;
	return (foreground >= 0 && !pane->is_in_pipeline) ||
	       (tcgetattr(pane->fd, &modes) == 0 && modes.c_lflag & ICANON && modes.c_lflag & ECHO);
}

/* At the very end of a row, a terminal forgets with any move that the next character is to wrap. */
static bool can_return(const Pane *pane)
{
	return pane->column == 0 || (pane->column > 0 && pane->column % pane_canvas(pane).columns != 0);
}

/* The rows are made first, as a saved position does not scroll with the text. */
static void compose(GString *drawing, const char *frame)
{
	g_auto(GStrv) lines = g_strsplit(frame, "\n", -1);
	guint rows = g_strv_length(lines) - 1;
	g_string_assign(drawing, ERASE_RIGHT);
	for (guint i = 0; i < rows; i++)
		g_string_append(drawing, DOWN_OR_SCROLL);
	g_string_append_printf(drawing, "\033[%uA" SAVE_CURSOR PLAIN_UNWRAPPED, rows);
	for (guint i = 0; i < rows; i++)
		g_string_append_printf(drawing, "\r\n%s" ERASE_RIGHT, lines[i]);
	g_string_append(drawing, ERASE_BELOW WRAPPED RESTORE_CURSOR);
}

void pane_show(Pane *pane, const char *frame)
{
	if (*frame && pane->feeds_unknown && !pane->has_looked_down_pipeline) {
		pane->has_looked_down_pipeline = true;
		pane->feeds_unknown = !pipeline_ends_in_file();
	}
	sigset_t mask = enter();
	if (!is_ours(pane)) {
		pane->shown = false;
	} else if (!*frame || (pane->feeds_unknown && pane->has_fed) || !can_return(pane)) {
		erase(pane);
	} else if (flush(pane)) {
		compose(pane->drawing, frame);
		pane->unsent = pane->drawing->str;
		pane->shown = true;
		flush(pane);
	}
	leave(&mask);
}

bool pane_clear(Pane *pane)
{
	return clear_within(pane, -1);
}

void pane_follow(Pane *pane, const char *bytes, size_t size)
{
	const char *line_end = memrchr(bytes, '\n', size);
	if (line_end) {
		pane->column = 0;
		size -= (size_t)(line_end + 1 - bytes);
		bytes = line_end + 1;
	}
	if (size == 0 || pane->column == UNKNOWN_COLUMN)
		return;
	g_autoptr(GString) shown = g_string_new(NULL);
	show_text_with_tab(shown, bytes, size, "");
	bool is_plain = shown->len == size && memcmp(shown->str, bytes, size) == 0;
	pane->column = is_plain ? pane->column + (int64_t)show_width(shown->str) : UNKNOWN_COLUMN;
}

bool pane_cede(Pane *pane)
{
	pane->has_fed = true;
	return !pane->feeds_unknown || pane_clear(pane);
}
