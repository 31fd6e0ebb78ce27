#include "settings/habits.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

typedef struct {
	const char *words[6];
	const char *advice;
} Habit;

static const Habit habits[] = {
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

static const struct {
	Verb verb;
	Habit habit;
} verb_habits[] = {
	{ VERB_HTTP, { { "--data", "--data-raw", "--data-binary" }, "give --body TEXT or --body @FILE" } },
	{ VERB_HTTP, { { "-u", "--user" }, "write them in the URL: https://USER:{env:PASSWORD}@HOST/" } },
	{ VERB_HTTP, { { "-o", "--output" }, "--output-file 'out/{}.json' gives each answer a file" } },
	{ VERB_HTTP, { { "-L", "--location" }, "redirects are followed unless you give --redirects 0" } },
	{ VERB_HTTP, { { "--insecure" }, "give --cacert FILE, or --no-verify to trust any certificate" } },
	{ VERB_FLOW, { { "-f", "--file" }, "the task file needs no option: partrun flow FILE" } },
	{ VERB_LOGS, { { "-f" }, "--follow prints the logs as they grow" } },
	{ VERB_REPORT, { { "-o", "--output" }, "the page goes to standard output: partrun report > FILE" } },
};

static const struct {
	Verb verb;
	const char *words[5];
} synonyms[] = {
	{ VERB_HISTORY, { "jobs", "list", "queue", "runs" } },
	{ VERB_CANCEL, { "abort", "kill", "stop" } },
	{ VERB_RESUME, { "continue", "rerun", "retry" } },
};

static bool is_spelling_of(const char *word, const char *habit)
{
	if (!g_str_has_prefix(word, habit))
		return false;
	char next = word[strlen(habit)];
	bool is_short = strlen(habit) == 2;
	return !next || is_short || (habit[0] == '-' && next == '=');
}

static bool is_habit(const char *word, const Habit *habit)
{
	for (const char *const *known = habit->words; *known; known++)
		if (is_spelling_of(word, *known))
			return true;
	return false;
}

const char *habit_advice(const char *word)
{
	for (size_t i = 0; i < G_N_ELEMENTS(habits); i++)
		if (is_habit(word, &habits[i]))
			return habits[i].advice;
	return NULL;
}

const char *habit_option_advice(Verb verb, const char *word)
{
	for (size_t i = 0; i < G_N_ELEMENTS(verb_habits); i++)
		if (verb_habits[i].verb == verb && is_habit(word, &verb_habits[i].habit))
			return verb_habits[i].habit.advice;
	return verb_info(verb)->starts_tasks ? habit_advice(word) : NULL;
}

const char *habit_verb(const char *word)
{
	for (size_t i = 0; i < G_N_ELEMENTS(synonyms); i++)
		if (g_strv_contains(synonyms[i].words, word))
			return verb_name(synonyms[i].verb);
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
	static const char *const paths[] = { "state", "output-file", "result-file", NULL };
	if (g_str_equal(option, "children") && (g_str_equal(value, "0") || strpbrk(value, "%+-")))
		return "give the number of children, at least 1, as in -j 8; without -j there is one per CPU";
	if (g_str_equal(option, "dimension") && is_delimiter(value))
		return "-d names a dimension, not a delimiter; elements are lines, or NUL-separated with -0, "
		       "or listed with -e A,B,C";
	if (g_str_equal(option, "dimension") && (value[0] == '{' || value[0] == '@' || strchr(value, '=')))
		return "-d takes only a dimension's name; its elements go after -e, and a request's body "
		       "after "
		       "--body";
	if (g_str_equal(option, "header") && value[0] == '@' && !strchr(value, ':'))
		return "headers are not read from a file: give each with -H, and a secret in it as "
		       "{env:NAME}";
	if (g_strv_contains(paths, option) && value[0] == '$')
		return "a variable is not replaced here, so this would make a folder of that name: spell the "
		       "path out";
	if (g_str_equal(option, "once") && (g_str_equal(value, "today") || g_str_equal(value, "yesterday")))
		return "this key would be the same on every day, so the work would never run again: write "
		       "{today} or {yesterday}";
	return NULL;
}
