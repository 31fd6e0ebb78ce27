#include "call/host.h"

#include "call/message.h"
#include "keeper/frame.h"
#include "keeper/vigil.h"

#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <locale.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
	EXIT_CANNOT_GO_ON = 125,
};

static locale_t plain_locale;

/* dlsym also finds variables, and whatever the libraries that this one needs define, such as sync or remove.
 */
static bool is_function_of(void *handle, void *address)
{
	Dl_info info;
	void *library;
	void *owner;
	const ElfW(Sym) * symbol;
	return dlinfo(handle, RTLD_DI_LINKMAP, &library) == 0 &&
	       dladdr1(address, &info, &owner, RTLD_DL_LINKMAP) && owner == library &&
	       dladdr1(address, &info, (void **)&symbol, RTLD_DL_SYMENT) &&
	       (!symbol || ELF64_ST_TYPE(symbol->st_info) != STT_OBJECT);
}

static PartrunFunction *find_function(void *handle, const char *library, const char *name)
{
	void *function = dlsym(handle, name);
	if (function && is_function_of(handle, function))
		return (PartrunFunction *)function;
	fprintf(stderr, "%s has no function %s (it must not be static, and in C++ it must be extern \"C\")\n",
		library, name);
	return NULL;
}

PartrunFunction *host_load(const char *call)
{
	const char *colon = strrchr(call, ':');
	char library[PATH_MAX];
	if (!colon || colon == call || !colon[1] || colon - call >= PATH_MAX) {
		fprintf(stderr, "\"%s\" is not LIBRARY:FUNCTION, as in ./logic.so:rebuild\n", call);
		return NULL;
	}
	snprintf(library, sizeof library, "%.*s", (int)(colon - call), call);
	void *handle = dlopen(library, RTLD_NOW);
	if (handle)
		return find_function(handle, library, colon + 1);
	bool is_here = !strchr(library, '/') && access(library, F_OK) == 0;
	fprintf(stderr, "%s%s\n", dlerror(),
		is_here ? " (for the one in this folder, put ./ before its name)" : "");
	return NULL;
}

static void send_line(const char *line, size_t length)
{
	while (write(TASK_REPORT_FD, line, length) < 0 && errno == EINTR)
		continue;
}

/* In one write, on one line, and with a decimal point whatever locale the library has set. */
__attribute__((format(printf, 1, 2))) static void report(const char *format, ...)
{
	char line[PIPE_BUF];
	va_list arguments;
	va_start(arguments, format);
	locale_t theirs = uselocale(plain_locale);
	vsnprintf(line, sizeof line, format, arguments);
	uselocale(theirs);
	va_end(arguments);
	for (char *at = line; (at = strpbrk(at, "\r\n"));)
		*at = ' ';
	size_t length = strlen(line);
	line[length] = '\n';
	send_line(line, length + 1);
}

static const char *lookup(const char *prefix, const char *name)
{
	char variable[PATH_MAX];
	size_t length = (size_t)snprintf(variable, sizeof variable, "%s", prefix);
	for (const unsigned char *at = (const unsigned char *)name; *at && length + 1 < sizeof variable; at++)
		if ((*at & 0xc0) != 0x80)
			variable[length++] =
				(char)(isalnum_l(*at, plain_locale) ? toupper_l(*at, plain_locale) : '_');
	variable[length] = '\0';
	return getenv(variable);
}

static void *enlarge(void *block, size_t size)
{
	block = realloc(block, size);
	if (!block) {
		perror("partrun-call");
		exit(EXIT_CANNOT_GO_ON);
	}
	return block;
}

typedef struct {
	FILE *input;
	Vigil vigil;
	char *text;
	char **strings; /* the environment and a NULL, then the elements and a NULL */
	size_t text_size;
} Inbox;

static char **add_strings(char **list, char *text, size_t size)
{
	for (char *at = text; at < text + size; at += strlen(at) + 1)
		*list++ = at;
	return list;
}

/* The last task's variables make way for this one's. Those that the library has set stay. */
static void install(Inbox *inbox, char *text, CallHeader header, PartrunTask *task)
{
	size_t size = header.variables_size + header.elements_size;
	size_t count = 2;
	for (char **variable = environ; variable && *variable; variable++)
		count++;
	for (const char *at = text; at < text + size; at += strlen(at) + 1)
		count++;
	char **strings = enlarge(NULL, count * sizeof *strings);
	char **end = add_strings(strings, text, header.variables_size);
	for (char **variable = environ; variable && *variable; variable++)
		if ((uintptr_t)*variable - (uintptr_t)inbox->text >= inbox->text_size)
			*end++ = *variable;
	*end++ = NULL;
	task->elements = (const char *const *)end;
	task->element_count =
		(size_t)(add_strings(end, text + header.variables_size, header.elements_size) - end);
	end[task->element_count] = NULL;

	environ = strings;
	free(inbox->text);
	free(inbox->strings);
	*inbox = (Inbox){ inbox->input, inbox->vigil, text, strings, size };
}

static int64_t number_in(const char *variable)
{
	const char *value = getenv(variable);
	return value ? strtoll(value, NULL, 10) : 0;
}

static bool receive(Inbox *inbox, PartrunTask *task)
{
	vigil_poll(&inbox->vigil, &(struct pollfd){ .fd = fileno(inbox->input), .events = POLLIN }, 1);
	CallHeader header;
	if (fread(&header, sizeof header, 1, inbox->input) != 1)
		return false;
	size_t size = header.variables_size + header.elements_size;
	char *text = enlarge(NULL, size);
	if (fread(text, size, 1, inbox->input) != 1) {
		free(text);
		return false;
	}
	install(inbox, text, header, task);
	task->run = number_in("PARTRUN_RUN");
	task->task = number_in("PARTRUN_TASK");
	task->attempt = (int)number_in("PARTRUN_ATTEMPT");
	task->thread_id = (int)number_in("PARTRUN_THREAD_ID");
	task->thread_count = (int)number_in("PARTRUN_THREAD_COUNT");
	task->share_index = (int)number_in("PARTRUN_SHARE_INDEX");
	task->share_count = (int)number_in("PARTRUN_SHARE_COUNT");
	task->dimension = getenv("PARTRUN_DIMENSION");
	task->params = getenv("PARTRUN_PARAMS");
	return true;
}

/* The function must not be able to read its successors' messages. */
static FILE *take_input(void)
{
	int fd = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, TASK_FDS);
	return fd >= 0 && freopen("/dev/null", "r", stdin) ? fdopen(fd, "r") : NULL;
}

int host_serve(PartrunFunction *function)
{
	/* Static, as the environment points into it until the last destructor has run. */
	static Inbox inbox;
	inbox.input = take_input();
	plain_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
	if (!inbox.input || !plain_locale) {
		perror("partrun-call");
		return EXIT_CANNOT_GO_ON;
	}
	PartrunTask task = { .size = sizeof task, .lookup = lookup, .report = report };
	while (receive(&inbox, &task)) {
		int code = function(&task);
		if (fflush(NULL) != 0)
			report("error its output could not be written: %s", strerror(errno));
		/* The first line end closes whatever the function has left unfinished there. */
		char answer[sizeof "\ndone -2147483648\n"];
		send_line(answer, (size_t)snprintf(answer, sizeof answer, "\ndone %d\n", code));
	}
	return EXIT_SUCCESS;
}
