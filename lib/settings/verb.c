#include "settings/verb.h"

#include "settings/habits.h"
#include "settings/spelling.h"

#define WORK_USAGE "[OPTIONS] (-- COMMAND [ARG...] | --shell SCRIPT)"
#define DURATION_NOTE "T is a duration: 250ms, 30s, 10m, 1h30m, 2d. CODES is like 1,3,10-20.\n"
#define WORK_NOTES                                                                                           \
	"Anywhere: {thread} {threads} {share_index} {share_count} {dimension} {today}\n"                     \
	"{yesterday} {env:NAME}, and {NAME} for a parameter.\n\n" DURATION_NOTE                              \
	"\"off\" clears a limit, and --no-X a switch.\n"
#define RUN_NOTE "RUN is an id, or a name for its latest run."
#define LATEST_NOTE RUN_NOTE " Left out, it is the latest run.\n"

static const VerbInfo verbs[VERB_COUNT] = {
	[VERB_RUN] = {
		.name = "run",
		.usage = WORK_USAGE,
		.purpose = "Start one process per thread, each with its share of a dimension",
		.example = "partrun run -j 4 -d Region -f regions.csv --timeout 30m -- ./load.sh",
		.notes = "A child gets its share on standard input, in the file $PARTRUN_SHARE_FILE, and\n"
		         "through the placeholders {share} (that file) and {elements}.\n" WORK_NOTES,
		.starts_tasks = true,
		.takes_command = true,
		.takes_list = true,
	},
	[VERB_EACH] = {
		.name = "each",
		.usage = WORK_USAGE,
		.purpose = "Run one task per element, on whichever thread is free",
		.example = "find . -name '*.log' -print0 | partrun each -0 -- gzip",
		.notes = "The element replaces {}, or else is the last argument; a script has it as \"$1\".\n"
		         "{.} drops its extension, {/} is its base name, {//} its folder, {/.} its base\n"
		         "name without extension, {COLUMN} an attribute, {elements} a whole batch.\n" WORK_NOTES,
		.starts_tasks = true,
		.takes_command = true,
		.takes_list = true,
	},
	[VERB_PIPE] = {
		.name = "pipe",
		.usage = WORK_USAGE,
		.purpose = "Split a stream of rows between the threads",
		.example = "partrun pipe -j 4 --by Customer --header-row -f sales.csv -- ./summarise",
		.notes = "A child reads its rows on standard input. --by takes a column's name or its\n"
		         "number, from 1; without it, threads get blocks of whole rows.\n" WORK_NOTES,
		.starts_tasks = true,
		.takes_command = true,
	},
	[VERB_HTTP] = {
		.name = "http",
		.usage = "[OPTIONS] URL",
		.purpose = "Send one request per element, many at once",
		.example = "seq 20 | partrun http -j 20 http://127.0.0.1:8080/items/{}",
		.notes = "{} is the element and {COLUMN} an attribute, in the URL, a header or the body.\n"
		         "Each stays one value there. Give secrets as {env:NAME}.\n" WORK_NOTES,
		.starts_tasks = true,
		.takes_list = true,
		.operand_option = "url",
		.most_operands = 1,
	},
	[VERB_FLOW] = {
		.name = "flow",
		.usage = "[OPTIONS] FILE",
		.purpose = "Run a task file's tasks, each after its predecessors",
		.example = "partrun flow -j 8 --tm1-config config.ini nightly.json",
		.notes = "FILE is one of RushTI's, in text or JSON. A task may also be a local `command`\n"
		         "or a `shell` script.\n" WORK_NOTES,
		.starts_tasks = true,
		.operand_option = "tasks",
		.most_operands = 1,
	},
	[VERB_SUBMIT] = {
		.name = "submit",
		.usage = WORK_USAGE,
		.purpose = "Start a job in the background, and print its run's id",
		.example = "partrun submit --name rebuild -p year=2026 --call ./logic.so:rebuild",
		.notes = "partrun wait, status, logs, response and cancel take the id.\n" WORK_NOTES,
		.starts_tasks = true,
		.takes_command = true,
	},
	[VERB_NOTIFY] = {
		.name = "notify",
		.usage = "WORD...",
		.purpose = "Report to main from inside a task",
		.example = "partrun notify count rows 1200",
		.notes = "Reports, which a task can also write as lines to descriptor 3:\n"
		         "  ready                 initiation is over\n"
		         "  info TEXT             a message for the response\n"
		         "  warning TEXT          the same, and the run's outcome is a warning at best\n"
		         "  error TEXT            the same, and the task has failed\n"
		         "  count NAME NUMBER     add NUMBER to the run's counter NAME\n"
		         "  progress DONE TOTAL   shown by partrun status, and a sign of life\n"
		         "  done                  a persistent worker has finished its element\n"
		         "  failed TEXT           a persistent worker has given up on its element\n",
		.least_operands = 1,
		.most_operands = G_MAXUINT,
	},
	[VERB_STATUS] = {
		.name = "status",
		.usage = "[OPTIONS] [RUN]",
		.purpose = "Show the state of each of a run's tasks",
		.example = "partrun status nightly",
		.notes = LATEST_NOTE,
		.most_operands = 1,
	},
	[VERB_RESPONSE] = {
		.name = "response",
		.usage = "[OPTIONS] [RUN]",
		.purpose = "Show a run's outcome and its merged messages",
		.example = "partrun response --json nightly",
		.notes = LATEST_NOTE,
		.most_operands = 1,
	},
	[VERB_LOGS] = {
		.name = "logs",
		.usage = "[OPTIONS] [RUN]",
		.purpose = "Show what a run's tasks logged",
		.example = "partrun logs --task 3 nightly",
		.notes = LATEST_NOTE,
		.most_operands = 1,
	},
	[VERB_REPORT] = {
		.name = "report",
		.usage = "[OPTIONS] [RUN]",
		.purpose = "Write a run's timeline and findings as one HTML page",
		.example = "partrun report nightly",
		.notes = LATEST_NOTE,
		.most_operands = 1,
	},
	[VERB_WAIT] = {
		.name = "wait",
		.usage = "[OPTIONS] [RUN...]",
		.purpose = "Wait for runs or a queue to end, and exit as they did",
		.example = "partrun wait extract load",
		.notes = LATEST_NOTE,
		.most_operands = G_MAXUINT,
	},
	[VERB_CANCEL] = {
		.name = "cancel",
		.usage = "[OPTIONS] RUN",
		.purpose = "Stop a run that is under way",
		.example = "partrun cancel nightly",
		.notes = RUN_NOTE "\n",
		.least_operands = 1,
		.most_operands = 1,
	},
	[VERB_RESUME] = {
		.name = "resume",
		.usage = "[OPTIONS] RUN",
		.purpose = "Run what a run left unfinished",
		.example = "partrun resume --timeout 2h nightly",
		.notes = RUN_NOTE " What is not given here stays as\nit was in that run.\n" DURATION_NOTE,
		.least_operands = 1,
		.most_operands = 1,
	},
	[VERB_HISTORY] = {
		.name = "history",
		.usage = "[OPTIONS] [NAME]",
		.purpose = "List past runs",
		.example = "partrun history --limit 5 nightly",
		.operand_option = "name",
		.most_operands = 1,
	},
	[VERB_PRUNE] = {
		.name = "prune",
		.usage = "[OPTIONS] [RUN]",
		.purpose = "Delete old runs from the state",
		.example = "partrun prune --keep 30d --dry-run",
		.notes = RUN_NOTE "\n",
		.most_operands = 1,
	},
	[VERB_SETTINGS] = {
		.name = "settings",
		.usage = "[OPTIONS]",
		.purpose = "Show each setting's value and where it comes from",
		.example = "partrun settings --name nightly",
		.notes = DURATION_NOTE,
	},
};

const VerbInfo *verb_info(Verb verb)
{
	return &verbs[verb];
}

const char *verb_name(Verb verb)
{
	return verbs[verb].name;
}

static bool refuse_option_first(const char *word, GError **error)
{
	const char *advice = habit_advice(word);
	return error_set(error, ERROR_INPUT,
			 "a verb comes before %s, as in: partrun each -j 4 -- COMMAND%s%s", word,
			 advice ? "; also, " : " (see partrun --help)", advice ? advice : "");
}

bool verb_from_name(const char *name, Verb *verb, GError **error)
{
	for (Verb known = 0; known < VERB_COUNT; known++) {
		if (g_str_equal(name, verbs[known].name)) {
			*verb = known;
			return true;
		}
	}
	if (name[0] == '-' || habit_advice(name))
		return refuse_option_first(name, error);
	Suggestion suggestion = { .typed = name };
	for (Verb known = 0; known < VERB_COUNT; known++)
		suggestion_offer(&suggestion, verbs[known].name);
	const char *meant = habit_verb(name) ? habit_verb(name) : suggestion.nearest;
	if (meant)
		return error_set(error, ERROR_INPUT, "unknown verb \"%s\" (did you mean %s?)", name, meant);
	return error_set(error, ERROR_INPUT,
			 "unknown verb \"%s\" (see partrun --help); to run it on each line of input: "
			 "partrun each -- %s",
			 name, name);
}
