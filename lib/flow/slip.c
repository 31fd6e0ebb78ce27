#include "flow/slip.h"

#include "base/show.h"
#include "settings/spelling.h"

#include <string.h>

enum {
	LONG_NAME = 8,
};

/* In lower case, without what parts their words. A * stands for any ending. */
static const struct {
	const char *key;
	const char *meant;
} habits[] = {
	{ "after", "predecessors" },      { "blockedby", "predecessors" }, { "depend*", "predecessors" },
	{ "deps", "predecessors" },       { "needs", "predecessors" },     { "predecessor*", "predecessors" },
	{ "preds", "predecessors" },      { "prereq*", "predecessors" },   { "requires", "predecessors" },
	{ "runafter", "predecessors" },   { "upstream", "predecessors" },  { "waitfor", "predecessors" },
	{ "waiton", "predecessors" },     { "waitsfor", "predecessors" },  { "timelimit", "timeout" },
	{ "timeout*", "timeout" },        { "args", "command" },           { "env", "parameters" },
	{ "params", "parameters" },       { "cwd", "shell, with cd" },     { "retries", "the run's retries" },
	{ "retry", "the run's retries" }, { "pred", "predecessors" },      { "workdir", "shell, with cd" },
};

bool slip_is_near(const char *typed, const char *name)
{
	size_t length = strlen(name), most_edits = length < LONG_NAME ? 1 : 2;
	if (strlen(typed) > length + most_edits || strlen(typed) + most_edits < length)
		return false;
	Suggestion suggestion = { .typed = typed };
	suggestion_offer(&suggestion, name);
	return suggestion.nearest && suggestion.distance <= most_edits;
}

static bool is_habit(const char *key, const char *habit)
{
	for (; *key && *habit != '*'; key++)
		if (g_ascii_tolower(*key) == *habit)
			habit++;
		else if (!strchr("-_ ", *key))
			return false;
	return !*habit || *habit == '*';
}

const char *slip_of_habit(const char *key)
{
	for (size_t i = 0; i < G_N_ELEMENTS(habits); i++)
		if (is_habit(key, habits[i].key))
			return habits[i].meant;
	return NULL;
}

bool slip_check(const char *key, const char *meant, GError **error)
{
	if (!meant)
		return true;
	g_autofree char *shown = show_excerpt(key);
	return error_set(error, ERROR_INPUT, "unknown key \"%s\"; did you mean %s?", shown, meant);
}
