#include "settings/habits.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

static const struct {
	const char *words[6];
	const char *advice;
} habits[] = {
	{ { "-P", "--jobs", "--max-procs", "--workers" },
	  "set the number of children with -j N or --children N" },
	{ { "-I", "-i", "--replace" }, "{} stands for the element as it is: partrun each -- cp {} backup/" },
	{ { "-L", "-l", "-N", "--max-args", "--max-lines" },
	  "partrun each -n K puts up to K elements in a task" },
	{ { "-X", "-m", "--xargs" },
	  "partrun run -- COMMAND {elements} gives each thread its share as arguments" },
	{ { ":::", ":::+" },
	  "list the elements with -e before the command: partrun each -e a,b,c -- COMMAND" },
	{ { "::::", "::::+", "-a", "--arg-file" },
	  "read the elements with -f: partrun each -f FILE -- COMMAND" },
	{ { "--delimiter" }, "elements are lines, or NUL-separated with -0, or listed with -e A,B,C" },
	{ { "-C", "--colsep" },
	  "read a table with -f FILE or --format csv, and write {COLUMN} in the command" },
	{ { "-r", "--no-run-if-empty" }, "partrun never starts a command for an empty list" },
	{ { "-t", "--verbose" }, "--dry-run shows what would start, and partrun status what did" },
	{ { "--joblog" }, "every run is recorded: see partrun status, partrun logs and partrun history" },
	{ { "--resume", "--resume-failed", "--retry-failed" },
	  "use partrun resume RUN, or --name NAME --once KEY" },
	{ { "--halt", "--halt-on-error", "--fail-fast" },
	  "--halt-after 1 starts nothing more after a failure" },
	{ { "-u", "--ungroup", "--line-buffer", "--lb" }, "--live passes lines on as they come" },
	{ { "--results", "--files" }, "--output-file 'out/{}.txt' gives each task a file" },
	{ { "--bar", "--eta", "--progress" }, "partrun status shows how far a run has come" },
};

static bool is_spelling_of(const char *word, const char *habit)
{
	if (!g_str_has_prefix(word, habit))
		return false;
	char next = word[strlen(habit)];
	bool is_short = strlen(habit) == 2;
	return !next || is_short || (habit[0] == '-' && next == '=');
}

const char *habit_advice(const char *word)
{
	for (size_t i = 0; i < G_N_ELEMENTS(habits); i++)
		for (const char *const *habit = habits[i].words; *habit; habit++)
			if (is_spelling_of(word, *habit))
				return habits[i].advice;
	return NULL;
}

static bool is_delimiter(const char *value)
{
	for (const char *at = value; *at && value[0] != '\\'; at++)
		if (g_ascii_isalnum(*at) || (guchar)*at >= 0x80)
			return false;
	return true;
}

const char *habit_value_advice(const char *option, const char *value)
{
	if (g_str_equal(option, "children") && (g_str_equal(value, "0") || strpbrk(value, "%+-")))
		return "give the number of children, at least 1, as in -j 8; without -j there is one per CPU";
	if (g_str_equal(option, "dimension") && is_delimiter(value))
		return "-d names a dimension, not a delimiter; elements are lines, or NUL-separated with -0, "
		       "or listed with -e A,B,C";
	return NULL;
}
