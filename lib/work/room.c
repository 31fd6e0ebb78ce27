#include "work/room.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

enum {
	STRING_LIMIT = 128 * 1024,     /* Linux's MAX_ARG_STRLEN, which counts the NUL */
	TOTAL_LIMIT = 6 * 1024 * 1024, /* Linux's cap, however large the stack may grow */
	RESERVE = PATH_MAX + 1024,     /* the program's path, its #! line, and what the keeper adds */
};

#define USE_SHARE "under `run`, pass the elements in a file with {share}; under `each`, lower -n"

size_t room_measure(void)
{
	size_t limit = MIN((size_t)sysconf(_SC_ARG_MAX), (size_t)TOTAL_LIMIT);
	size_t taken = RESERVE;
	for (char **environment = environ; *environment; environment++)
		taken += strlen(*environment) + 1 + sizeof(char *);
	return limit > taken ? limit - taken : 0;
}

typedef struct {
	size_t count;
	const char *overlong; /* the first string that is too long by itself */
	size_t overlong_index;
} Tally;

static Tally tally(const GString *strings)
{
	Tally result = { 0 };
	for (const char *at = strings->str; at < strings->str + strings->len; result.count++) {
		size_t length = strlen(at);
		if (length >= STRING_LIMIT && !result.overlong) {
			result.overlong = at;
			result.overlong_index = result.count;
		}
		at += length + 1;
	}
	return result;
}

static bool refuse_variable(const char *variable, GError **error)
{
	const char *advice = "pass it in a file, such as {share} under `run`";
	if (g_str_has_prefix(variable, "PARTRUN_FIELD_"))
		advice = "leave that column out of the table, or have it name a file";
	return error_set(
		error, ERROR_INPUT,
		"%.*s is too long: it would take %zu bytes, and the system's limit for one variable is "
		"128 KiB: %s",
		(int)strcspn(variable, "="), variable, strlen(variable) + 1, advice);
}

bool room_check(size_t room, const Command *command, GError **error)
{
	Tally arguments = tally(command->arguments);
	Tally variables = tally(command->variables);
	if (arguments.overlong)
		return error_set(
			error, ERROR_INPUT,
			"argument %zu is too long: it would take %zu bytes, and the system's limit for one "
			"is 128 KiB: " USE_SHARE,
			arguments.overlong_index, strlen(arguments.overlong) + 1);
	if (variables.overlong)
		return refuse_variable(variables.overlong, error);
	size_t size = command->arguments->len + command->variables->len +
		      (arguments.count + variables.count) * sizeof(char *);
	return size <= room || error_set(error, ERROR_INPUT,
					 "the command is too long: its %zu words and its variables would "
					 "take %zu bytes, and the "
					 "system's limit leaves %zu: " USE_SHARE,
					 arguments.count, size, room);
}
