#include "settings/table.h"

#include "settings/spelling.h"

#define RUN VERB_BIT(VERB_RUN)
#define EACH VERB_BIT(VERB_EACH)
#define PIPE VERB_BIT(VERB_PIPE)
#define HTTP VERB_BIT(VERB_HTTP)
#define FLOW VERB_BIT(VERB_FLOW)
#define SUBMIT VERB_BIT(VERB_SUBMIT)
#define WAIT VERB_BIT(VERB_WAIT)
#define STATUS VERB_BIT(VERB_STATUS)
#define LOGS VERB_BIT(VERB_LOGS)
#define RESUME VERB_BIT(VERB_RESUME)
#define HISTORY VERB_BIT(VERB_HISTORY)
#define PRUNE VERB_BIT(VERB_PRUNE)
#define SETTINGS VERB_BIT(VERB_SETTINGS)
#define STARTERS (RUN | EACH | PIPE | HTTP | FLOW | SUBMIT)
#define LISTERS (RUN | EACH | HTTP)
#define CALLERS (RUN | EACH | SUBMIT)
#define SPAWNERS (STARTERS & ~HTTP)
/* A stream cannot be read twice. */
#define REPEATERS (STARTERS & ~PIPE)
/* A job's one task writes to its log. */
#define MERGERS (STARTERS & ~SUBMIT)
#define PRINTERS (STATUS | VERB_BIT(VERB_RESPONSE) | LOGS | WAIT | HISTORY | PRUNE | SETTINGS)
#define ALL (~VERB_BIT(VERB_NOTIFY))

#define FIELD(member) offsetof(Options, member)
#define SPEC(member) offsetof(DimensionSpec, member)
#define OFF .preset = "off", .none = "off"

#define MOST_CHILDREN 100000
#define MILLION 1000000

static const char *const formats[] = { "auto", "lines", "csv", "tsv", "cma", "bedrock", NULL };
static const char *const allocations[] = { "round-robin", "block", "hash", "balanced", "self", NULL };
static const char *const orders[] = { "input", "longest-first", NULL };
static const char *const if_running[] = { "fail", "wait", NULL };
static const char *const restarts[] = { "never", "on-failure", "always", NULL };
static const char *const launchers[] = { "local", "slurm", NULL };

const char *const tm1_statuses[] = {
	"CompletedSuccessfully", "Aborted", "HasMinorErrors", "QuitCalled", "CompletedWithMessages",
	"RollbackCalled",        NULL,
};

/* clang-format off */
const Option option_table[] = {
	{ .name = "shell", .type = TYPE_TEXT, .field = FIELD(shell), .verbs = CALLERS | PIPE,
	  .group = GROUP_WORK, .argument = "SCRIPT", .help = "run SCRIPT with bash -e -o pipefail, in place of a command" },
	{ .name = "call", .type = TYPE_TEXT, .field = FIELD(call), .verbs = CALLERS, .group = GROUP_WORK,
	  .argument = "LIBRARY:FUNCTION", .help = "call a C function in a shared library, in place of a command" },
	{ .name = "process", .type = TYPE_TEXT, .field = FIELD(process), .verbs = CALLERS, .group = GROUP_WORK,
	  .argument = "NAME", .help = "run a TurboIntegrator process on --instance, in place of a command" },
	{ .name = "url", .type = TYPE_TEXT, .field = FIELD(url), .verbs = HTTP | RESUME, .flags = SECRETIVE,
	  .group = GROUP_WORK, .argument = "URL", .help = "the same as the operand URL" },
	{ .name = "tasks", .type = TYPE_TEXT, .field = FIELD(task_file), .verbs = FLOW, .group = GROUP_WORK,
	  .argument = "FILE", .help = "the same as the operand FILE" },
	{ .name = "param", .letter = 'p', .type = TYPE_PAIR, .field = FIELD(params), .verbs = STARTERS | RESUME,
	  .flags = SECRETIVE,
	  .group = GROUP_WORK, .argument = "NAME=VALUE",
	  .help = "a parameter, as {NAME} and $PARTRUN_PARAM_NAME; may be repeated" },
	{ .name = "params", .type = TYPE_TEXT, .field = FIELD(params_json), .verbs = STARTERS | RESUME,
	  .flags = SECRETIVE,
	  .group = GROUP_WORK, .argument = "JSON", .help = "parameters, as the members of a JSON object" },
	{ .name = "join", .type = TYPE_TEXT, .field = FIELD(join), .verbs = RUN | EACH, .flags = MAY_BE_EMPTY,
	  .group = GROUP_WORK, .argument = "SEPARATOR",
	  .help = "make {elements} one argument, joined by SEPARATOR" },
	{ .name = "placeholders", .type = TYPE_SWITCH, .field = FIELD(placeholders), .verbs = STARTERS,
	  .flags = SETTING, .preset = "yes", .group = GROUP_WORK, .help = "replace {} and its kin" },

	{ .name = "method", .alias = "request", .letter = 'X', .type = TYPE_TEXT, .field = FIELD(method),
	  .verbs = HTTP, .group = GROUP_REQUEST, .argument = "METHOD",
	  .help = "the method (default: GET, or POST with --body)" },
	{ .name = "header", .letter = 'H', .type = TYPE_LIST, .field = FIELD(headers), .verbs = HTTP | RESUME,
	  .flags = SECRETIVE, .group = GROUP_REQUEST, .argument = "'NAME: VALUE'",
	  .help = "a header; may be repeated" },
	{ .name = "body", .type = TYPE_TEXT, .field = FIELD(body), .verbs = HTTP, .flags = MAY_BE_EMPTY,
	  .group = GROUP_REQUEST, .argument = "TEXT", .help = "the body, or with @FILE the file that holds it" },
	{ .name = "rate", .type = TYPE_RATE, .field = FIELD(request_interval_ns), .verbs = HTTP | RESUME,
	  .flags = SETTING, OFF, .group = GROUP_REQUEST, .argument = "N/s",
	  .help = "send at most N requests a second; also N/m and N/h" },
	{ .name = "redirects", .type = TYPE_NUMBER, .field = FIELD(redirects), .verbs = HTTP, .flags = SETTING,
	  .preset = "10", .none = "off", .most = 100, .group = GROUP_REQUEST, .argument = "N",
	  .help = "follow up to N redirects" },
	{ .name = "verify", .type = TYPE_SWITCH, .field = FIELD(verify), .verbs = HTTP, .flags = SETTING,
	  .preset = "yes", .group = GROUP_REQUEST, .help = "check the server's TLS certificate" },
	{ .name = "cacert", .type = TYPE_TEXT, .field = FIELD(cacert), .verbs = HTTP | RESUME, .flags = SETTING,
	  OFF, .group = GROUP_REQUEST, .argument = "FILE",
	  .help = "trust the certificates in FILE, in place of the system's" },
	{ .name = "cert", .type = TYPE_TEXT, .field = FIELD(cert), .verbs = HTTP | RESUME, .flags = SETTING, OFF,
	  .group = GROUP_REQUEST, .argument = "FILE", .help = "a client certificate, in PEM" },
	{ .name = "key", .type = TYPE_TEXT, .field = FIELD(cert_key), .verbs = HTTP | RESUME, .flags = SETTING,
	  OFF, .group = GROUP_REQUEST, .argument = "FILE", .help = "its private key, unless --cert holds that too" },

	{ .name = "instance", .type = TYPE_TEXT, .field = FIELD(instance), .verbs = CALLERS | HTTP,
	  .group = GROUP_TM1, .argument = "NAME", .help = "the TM1 server, for --process and for elements" },
	{ .name = "tm1-config", .type = TYPE_TEXT, .field = FIELD(tm1_config), .verbs = REPEATERS | RESUME,
	  .flags = SETTING, OFF, .group = GROUP_TM1, .argument = "FILE",
	  .help = "TM1py's config.ini, with a section for each instance" },

	{ .name = "children", .letter = 'j', .type = TYPE_NUMBER, .field = FIELD(children),
	  .verbs = STARTERS, .flags = SETTING, .preset = "auto", .none = "auto", .least = 1,
	  .most = MOST_CHILDREN, .group = GROUP_THREADS, .argument = "N",
	  .help = "how many work at once; auto is one per usable CPU, 16 requests, 4 on TM1, or 1 in a queue" },
	{ .name = "threads", .type = TYPE_NUMBER, .field = FIELD(threads), .verbs = MERGERS,
	  .flags = SETTING, OFF, .least = 1, .most = MOST_CHILDREN + 1, .group = GROUP_THREADS,
	  .argument = "N", .help = "the same with main counted: N-1 children; with 1, main does it all" },
	{ .name = "main-works", .type = TYPE_SWITCH, .field = FIELD(main_works), .verbs = MERGERS,
	  .flags = SETTING, .preset = "no", .group = GROUP_THREADS, .help = "give thread 0 work too" },
	{ .name = "launcher", .type = TYPE_CHOICE, .field = FIELD(launcher), .verbs = SPAWNERS | RESUME,
	  .flags = SETTING, .preset = "local", .choices = launchers, .group = GROUP_THREADS, .argument = "NAME",
	  .help = "where the threads run" },
	{ .name = "slurm-option", .type = TYPE_LIST, .field = FIELD(slurm_options), .verbs = SPAWNERS | RESUME,
	  .flags = SETTING, OFF, .group = GROUP_THREADS, .argument = "OPTION",
	  .help = "pass OPTION on to srun; may be repeated" },
	{ .name = "node-timeout", .type = TYPE_DURATION, .field = FIELD(node_timeout_ms), .verbs = SPAWNERS | RESUME,
	  .flags = SETTING, .preset = "1m", .least = 1000, .group = GROUP_THREADS, .argument = "T",
	  .help = "under Slurm, how long main and a node may be out of touch" },

	{ .name = "detach", .type = TYPE_SWITCH, .field = FIELD(detach), .verbs = LISTERS | FLOW | RESUME,
	  .flags = UNSAVED, .group = GROUP_BACKGROUND, .help = "print the run's id, and go on in the background" },
	{ .name = "queue", .type = TYPE_NAME, .field = FIELD(queue), .verbs = SUBMIT | WAIT,
	  .group = GROUP_BACKGROUND, .argument = "NAME", .help = "a queue, whose jobs run -j at a time, in order" },
	{ .name = "after", .type = TYPE_LIST, .field = FIELD(after), .verbs = SUBMIT, .flags = UNSAVED,
	  .group = GROUP_BACKGROUND, .argument = "RUN",
	  .help = "start only once RUN has succeeded; may be repeated" },
	{ .name = "restart", .type = TYPE_CHOICE, .field = FIELD(restart), .verbs = SUBMIT | RESUME,
	  .flags = SETTING, .preset = "never", .choices = restarts, .group = GROUP_BACKGROUND, .argument = "WHEN",
	  .help = "start the job again when it ends" },

	{ .name = "dimension", .letter = 'd', .type = TYPE_TEXT, .field = SPEC(name), .verbs = LISTERS | PIPE,
	  .group = GROUP_DIMENSION, .argument = "NAME",
	  .help = "open a dimension, which the options after it describe; a second makes a cross product" },
	{ .name = "elements", .letter = 'e', .type = TYPE_TEXT, .field = SPEC(elements), .verbs = LISTERS,
	  .flags = SOURCE, .group = GROUP_DIMENSION, .argument = "A,B,C", .help = "the elements, as a list" },
	{ .name = "from", .letter = 'f', .type = TYPE_TEXT, .field = SPEC(file), .verbs = LISTERS | PIPE,
	  .flags = SOURCE, .group = GROUP_DIMENSION, .argument = "FILE",
	  .help = "read lines or a table from FILE; - is standard input, as is no source at all" },
	{ .name = "range", .type = TYPE_TEXT, .field = SPEC(range), .verbs = LISTERS, .flags = SOURCE,
	  .group = GROUP_DIMENSION, .argument = "A..B",
	  .help = "whole numbers, months or days, both ends included" },
	{ .name = "from-command", .type = TYPE_TEXT, .field = SPEC(command), .verbs = LISTERS,
	  .flags = SOURCE, .group = GROUP_DIMENSION, .argument = "SCRIPT",
	  .help = "read the output of SCRIPT" },
	{ .name = "from-tm1", .type = TYPE_SWITCH, .field = SPEC(tm1_leaves), .verbs = LISTERS, .flags = SOURCE,
	  .group = GROUP_DIMENSION, .help = "the leaves of the dimension of that name on --instance" },
	{ .name = "subset", .type = TYPE_TEXT, .field = SPEC(subset), .verbs = LISTERS, .flags = SOURCE,
	  .group = GROUP_DIMENSION, .argument = "NAME", .help = "a subset of that dimension" },
	{ .name = "mdx", .type = TYPE_TEXT, .field = SPEC(mdx), .verbs = LISTERS, .flags = SOURCE,
	  .group = GROUP_DIMENSION, .argument = "SET", .help = "the members of an MDX set on --instance" },
	{ .name = "format", .type = TYPE_CHOICE, .field = SPEC(format), .verbs = LISTERS | PIPE,
	  .choices = formats, .group = GROUP_DIMENSION, .argument = "FORMAT",
	  .help = "how to read the source" },
	{ .name = "null", .letter = '0', .type = TYPE_SWITCH, .field = SPEC(nul_separated),
	  .verbs = LISTERS | PIPE, .group = GROUP_DIMENSION, .help = "elements are NUL-separated and byte-exact" },
	{ .name = "encoding", .type = TYPE_TEXT, .field = SPEC(encoding), .verbs = LISTERS | FLOW,
	  .group = GROUP_DIMENSION, .argument = "NAME",
	  .help = "the character set of text that is not UTF-8" },
	{ .name = "column", .type = TYPE_TEXT, .field = SPEC(column), .verbs = LISTERS,
	  .group = GROUP_DIMENSION, .argument = "NAME",
	  .help = "the column that holds the elements, if not the dimension's name" },
	{ .name = "where", .type = TYPE_PAIR, .field = SPEC(where), .verbs = LISTERS,
	  .group = GROUP_DIMENSION, .argument = "ATTRIBUTE=VALUE",
	  .help = "keep the elements that match, or with != those that do not; may be repeated" },
	{ .name = "parent", .type = TYPE_TEXT, .field = SPEC(parent), .verbs = LISTERS,
	  .group = GROUP_DIMENSION, .argument = "COLUMN",
	  .help = "the table is a hierarchy: use its leaves" },
	{ .name = "under", .type = TYPE_TEXT, .field = SPEC(under), .verbs = LISTERS,
	  .group = GROUP_DIMENSION, .argument = "ELEMENT", .help = "keep only the leaves below ELEMENT" },
	{ .name = "min-elements", .type = TYPE_NUMBER, .field = SPEC(min_elements), .verbs = LISTERS,
	  .none = "off", .most = INT64_MAX, .group = GROUP_DIMENSION, .argument = "N",
	  .help = "refuse a shorter list (default: 1, or 0 for standard input under each and http)" },

	{ .name = "allocate", .type = TYPE_CHOICE, .field = FIELD(allocate), .verbs = RUN, .flags = SETTING,
	  .preset = "round-robin", .choices = allocations, .group = GROUP_DEALING, .argument = "RULE",
	  .help = "how elements are dealt to threads" },
	{ .name = "by", .type = TYPE_TEXT, .field = FIELD(by), .verbs = RUN | PIPE, .flags = SETTING, OFF,
	  .group = GROUP_DEALING, .argument = "ATTRIBUTE",
	  .help = "keep all that has one value of this attribute or column on one thread" },
	{ .name = "header-row", .type = TYPE_SWITCH, .field = FIELD(header_row), .verbs = PIPE, .flags = SETTING,
	  .preset = "no", .group = GROUP_DEALING, .help = "the first row names the columns; every thread gets it" },
	{ .name = "separator", .type = TYPE_TEXT, .field = FIELD(separator), .verbs = PIPE, .flags = SETTING,
	  .preset = "auto", .none = "auto", .group = GROUP_DEALING, .argument = "CHARACTER",
	  .help = "what separates the columns (default: as the first row shows)" },
	{ .name = "weight", .type = TYPE_TEXT, .field = FIELD(weight), .verbs = LISTERS, .flags = SETTING,
	  OFF, .group = GROUP_DEALING, .argument = "ATTRIBUTE",
	  .help = "the attribute that says how heavy an element is" },
	{ .name = "order", .type = TYPE_CHOICE, .field = FIELD(order), .verbs = EACH | HTTP | FLOW, .flags = SETTING,
	  .preset = "input", .choices = orders, .group = GROUP_DEALING, .argument = "ORDER",
	  .help = "which elements start first" },
	{ .name = "batch", .letter = 'n', .type = TYPE_NUMBER, .field = FIELD(batch), .verbs = EACH,
	  .flags = SETTING, .preset = "1", .none = "off", .none_value = 1, .least = 1, .most = MILLION,
	  .group = GROUP_DEALING, .argument = "N", .help = "put up to N elements in a task" },
	{ .name = "persistent", .type = TYPE_SWITCH, .field = FIELD(persistent), .verbs = EACH,
	  .flags = SETTING, .preset = "no", .group = GROUP_DEALING,
	  .help = "keep one process per thread, which reads an element a line and reports done or failed" },

	{ .name = "initiation-timeout", .type = TYPE_DURATION, .field = FIELD(initiation_timeout_ms),
	  .verbs = STARTERS | RESUME, .flags = SETTING, OFF, .verb_preset[VERB_HTTP] = "30s", .least = 1,
	  .group = GROUP_WATCHING, .argument = "T", .help = "a child must report ready, or end, within T" },
	{ .name = "execution-timeout", .alias = "timeout", .type = TYPE_DURATION,
	  .field = FIELD(execution_timeout_ms), .verbs = STARTERS | RESUME, .flags = SETTING, OFF,
	  .least = 1, .group = GROUP_WATCHING, .argument = "T",
	  .help = "stop a task that has been running for T" },
	{ .name = "stall-timeout", .type = TYPE_DURATION, .field = FIELD(stall_timeout_ms),
	  .verbs = STARTERS | RESUME, .flags = SETTING, OFF, .verb_preset[VERB_HTTP] = "2m", .least = 1,
	  .group = GROUP_WATCHING, .argument = "T", .help = "stop a task with no output or report for T" },
	{ .name = "deadline", .type = TYPE_DURATION, .field = FIELD(deadline_ms),
	  .verbs = STARTERS | RESUME, .flags = SETTING, OFF, .least = 1, .group = GROUP_WATCHING,
	  .argument = "T", .help = "stop the whole run after T" },
	{ .name = "poll-interval", .type = TYPE_DURATION, .field = FIELD(poll_interval_ms),
	  .verbs = STARTERS | RESUME, .flags = SETTING, .preset = "250ms", .least = 1,
	  .group = GROUP_WATCHING, .argument = "T", .help = "how often main reads the status table" },
	{ .name = "stop-signal", .type = TYPE_SIGNAL, .field = FIELD(stop_signal),
	  .verbs = STARTERS | RESUME, .flags = SETTING, .preset = "TERM", .group = GROUP_WATCHING,
	  .argument = "SIGNAL", .help = "the signal that asks a task to stop" },
	{ .name = "grace", .type = TYPE_DURATION, .field = FIELD(grace_ms), .verbs = STARTERS | RESUME,
	  .flags = SETTING, .preset = "5s", .group = GROUP_WATCHING, .argument = "T",
	  .help = "time between the stop signal and KILL" },
	{ .name = "retries", .type = TYPE_NUMBER, .field = FIELD(retries), .verbs = REPEATERS | RESUME,
	  .flags = SETTING, .preset = "0", .none = "off", .most = MILLION, .group = GROUP_WATCHING,
	  .argument = "N", .help = "further attempts after a failure or a timeout" },
	{ .name = "retry-delay", .type = TYPE_DURATION, .field = FIELD(retry_delay_ms),
	  .verbs = REPEATERS | RESUME, .flags = SETTING, .preset = "1s", .none = "off",
	  .group = GROUP_WATCHING, .argument = "T",
	  .help = "the wait before the first retry; later ones are longer" },
	{ .name = "retry-on", .type = TYPE_CODES, .field = FIELD(retry_on), .verbs = REPEATERS | RESUME,
	  .flags = SETTING, OFF, .most = LAST_HTTP_STATUS, .group = GROUP_WATCHING, .argument = "CODES",
	  .help = "retry only these statuses; a timeout is 124" },
	{ .name = "safe-retry", .type = TYPE_SWITCH, .field = FIELD(safe_retry), .verbs = REPEATERS | RESUME,
	  .flags = IN_RUN, .preset = "no", .group = GROUP_WATCHING,
	  .help = "send a POST, a PATCH or a TM1 process again even if it may have been carried out" },
	{ .name = "ok-status", .type = TYPE_CODES, .field = FIELD(ok_status), .verbs = REPEATERS,
	  .flags = IN_RUN, OFF, .verb_preset[VERB_HTTP] = "2xx", .most = LAST_HTTP_STATUS,
	  .group = GROUP_WATCHING, .argument = "CODES",
	  .help = "the HTTP statuses that count as success, or TM1's that only warn, such as HasMinorErrors" },
	{ .name = "ok-exit", .type = TYPE_CODES, .field = FIELD(ok_exit), .verbs = SPAWNERS,
	  .flags = SETTING, OFF, .most = LAST_EXIT_STATUS, .group = GROUP_WATCHING, .argument = "CODES",
	  .help = "exit statuses besides 0 that count as success" },
	{ .name = "halt-after", .type = TYPE_NUMBER, .field = FIELD(halt_after), .verbs = (MERGERS & ~PIPE) | RESUME,
	  .flags = SETTING, OFF, .least = 1, .most = INT64_MAX, .group = GROUP_WATCHING, .argument = "N",
	  .help = "start nothing more after N failed tasks" },

	{ .name = "keep-order", .letter = 'k', .type = TYPE_SWITCH, .field = FIELD(keep_order),
	  .verbs = MERGERS, .flags = SETTING, .preset = "no", .verb_preset[VERB_HTTP] = "yes",
	  .group = GROUP_OUTPUT, .help = "print output in the order of the input" },
	{ .name = "live", .type = TYPE_SWITCH, .field = FIELD(live), .verbs = MERGERS, .flags = SETTING,
	  .preset = "no", .group = GROUP_OUTPUT,
	  .help = "pass lines on as they come, not once a task has succeeded" },
	{ .name = "tag", .type = TYPE_SWITCH, .field = FIELD(tag), .verbs = MERGERS, .flags = SETTING,
	  .preset = "no", .group = GROUP_OUTPUT, .help = "start each line with the task it came from" },
	{ .name = "one-header", .type = TYPE_SWITCH, .field = FIELD(one_header), .verbs = MERGERS,
	  .flags = SETTING, .preset = "no", .group = GROUP_OUTPUT,
	  .help = "keep only the first task's first line" },
	{ .name = "output-file", .type = TYPE_TEXT, .field = FIELD(output_file), .verbs = STARTERS,
	  .flags = SETTING, OFF, .group = GROUP_OUTPUT, .argument = "TEMPLATE",
	  .help = "give each task a file, which appears only on success" },
	{ .name = "jsonl", .type = TYPE_SWITCH, .field = FIELD(jsonl), .verbs = HTTP, .flags = SETTING,
	  .preset = "no", .group = GROUP_OUTPUT,
	  .help = "print a line of JSON with element, status and body for every request, failed ones too" },
	{ .name = "result-file", .alias = "result", .type = TYPE_TEXT, .field = FIELD(result_file), .verbs = FLOW,
	  .flags = SETTING, OFF, .group = GROUP_OUTPUT, .argument = "FILE",
	  .help = "write RushTI's one-row summary to FILE" },
	{ .name = "display", .type = TYPE_SWITCH, .field = FIELD(display), .verbs = MERGERS | RESUME,
	  .flags = SETTING, .preset = "yes", .group = GROUP_OUTPUT,
	  .help = "show the progress when standard error is a terminal" },
	{ .name = "quiet", .letter = 'q', .type = TYPE_SWITCH, .field = FIELD(quiet),
	  .verbs = STARTERS | RESUME, .flags = SETTING, .preset = "no", .group = GROUP_OUTPUT,
	  .help = "print nothing on standard error unless the run fails" },
	{ .name = "log-limit", .type = TYPE_SIZE, .field = FIELD(log_limit), .verbs = STARTERS | RESUME,
	  .flags = SETTING, .preset = "256K", .none = "off", .most = INT64_MAX, .group = GROUP_OUTPUT,
	  .argument = "SIZE", .help = "how much of an attempt's stream is logged" },
	{ .name = "message-limit", .type = TYPE_NUMBER, .field = FIELD(message_limit),
	  .verbs = STARTERS | RESUME, .flags = SETTING, .preset = "1000", .none = "off", .least = 1,
	  .most = INT64_MAX, .group = GROUP_OUTPUT, .argument = "N",
	  .help = "how many messages of one severity are kept from an attempt" },

	{ .name = "name", .type = TYPE_NAME, .field = FIELD(name),
	  .verbs = STARTERS | HISTORY | PRUNE | SETTINGS, .group = GROUP_REPEATING, .argument = "NAME",
	  .help = "the run name; runs of one name never overlap" },
	{ .name = "if-running", .type = TYPE_CHOICE, .field = FIELD(if_running), .verbs = STARTERS | RESUME,
	  .flags = SETTING, .preset = "fail", .choices = if_running, .group = GROUP_REPEATING,
	  .argument = "ACTION", .help = "what to do when a run of that name is under way" },
	{ .name = "once", .type = TYPE_TEXT, .field = FIELD(once), .verbs = REPEATERS, .flags = IN_RUN, OFF,
	  .group = GROUP_REPEATING, .argument = "KEY",
	  .help = "skip what was completed under the same name and KEY" },
	{ .name = "keep", .type = TYPE_KEEP, .field = FIELD(keep), .verbs = STARTERS | PRUNE,
	  .flags = SETTING | UNSAVED, OFF, .group = GROUP_REPEATING, .argument = "AMOUNT",
	  .help = "how much history stays: an age such as 30d, or a number such as \"10 runs\"" },

	{ .name = "prolog", .type = TYPE_TEXT, .field = FIELD(prolog), .verbs = STARTERS, .flags = SETTING,
	  OFF, .group = GROUP_STEPS, .argument = "SCRIPT", .help = "run first; if it fails, nothing starts" },
	{ .name = "on-success", .type = TYPE_TEXT, .field = FIELD(on_success), .verbs = STARTERS,
	  .flags = SETTING, OFF, .group = GROUP_STEPS, .argument = "SCRIPT",
	  .help = "run after success, with the response on standard input" },
	{ .name = "on-failure", .type = TYPE_TEXT, .field = FIELD(on_failure), .verbs = STARTERS,
	  .flags = SETTING, OFF, .group = GROUP_STEPS, .argument = "SCRIPT",
	  .help = "run after failure, with the response on standard input" },
	{ .name = "epilog", .type = TYPE_TEXT, .field = FIELD(epilog), .verbs = STARTERS, .flags = SETTING,
	  OFF, .group = GROUP_STEPS, .argument = "SCRIPT",
	  .help = "run last, whatever happened, with the response on standard input" },

	{ .name = "task", .type = TYPE_NUMBER, .field = FIELD(task), .verbs = STATUS | LOGS,
	  .flags = UNSAVED, OFF, .none_value = -1, .most = INT64_MAX, .group = GROUP_SELECTION,
	  .argument = "N", .help = "only this task" },
	{ .name = "thread", .type = TYPE_NUMBER, .field = FIELD(thread), .verbs = STATUS | LOGS,
	  .flags = UNSAVED, OFF, .none_value = -1, .most = MOST_CHILDREN, .group = GROUP_SELECTION,
	  .argument = "N", .help = "only this thread" },
	{ .name = "state-is", .type = TYPE_LIST, .field = FIELD(states), .verbs = STATUS, .flags = UNSAVED,
	  .group = GROUP_SELECTION, .argument = "STATE", .help = "only tasks in this state; may be repeated" },
	{ .name = "watch", .type = TYPE_SWITCH, .field = FIELD(watch), .verbs = STATUS, .flags = UNSAVED,
	  .group = GROUP_SELECTION, .help = "show the progress until the run ends" },
	{ .name = "follow", .letter = 'F', .type = TYPE_SWITCH, .field = FIELD(follow), .verbs = LOGS,
	  .flags = UNSAVED, .group = GROUP_SELECTION, .help = "print more as it comes, until the run ends" },
	{ .name = "output", .type = TYPE_SWITCH, .field = FIELD(output_only), .verbs = LOGS, .flags = UNSAVED,
	  .group = GROUP_SELECTION, .help = "only a background run's standard output, byte for byte" },
	{ .name = "limit", .type = TYPE_NUMBER, .field = FIELD(limit), .verbs = HISTORY, .flags = UNSAVED,
	  .preset = "20", .none = "off", .none_value = -1, .least = 1, .most = INT64_MAX,
	  .group = GROUP_SELECTION, .argument = "N", .help = "only the latest N runs; off shows all" },

	{ .name = "dry-run", .type = TYPE_SWITCH, .field = FIELD(dry_run), .verbs = STARTERS | PRUNE,
	  .flags = UNSAVED, .group = GROUP_GENERAL, .help = "show what would happen, and change nothing" },
	{ .name = "json", .type = TYPE_SWITCH, .field = FIELD(json), .verbs = STARTERS | RESUME | PRINTERS,
	  .flags = UNSAVED, .group = GROUP_GENERAL, .help = "print the record, the dry run or the id as JSON" },
	{ .name = "csv", .type = TYPE_SWITCH, .field = FIELD(csv), .verbs = STATUS | HISTORY, .flags = UNSAVED,
	  .group = GROUP_GENERAL, .help = "print CSV that is safe to open in a spreadsheet" },
	{ .name = "state", .type = TYPE_TEXT, .field = FIELD(state), .verbs = ALL,
	  .flags = IN_DEFAULTS | UNSAVED, .preset = "auto", .none = "auto", .group = GROUP_GENERAL,
	  .argument = "DIR",
	  .help = "the folder of the state (default: $PARTRUN_STATE, or $XDG_STATE_HOME/partrun)" },
	{ .name = "settings", .type = TYPE_TEXT, .field = FIELD(settings_file), .verbs = ALL,
	  .flags = UNSAVED, .group = GROUP_GENERAL, .argument = "FILE",
	  .help = "one more settings file (default: $PARTRUN_SETTINGS)" },
	{ .name = "help", .letter = 'h', .type = TYPE_SWITCH, .field = FIELD(help), .verbs = ALL,
	  .flags = UNSAVED, .group = GROUP_GENERAL, .help = "show this help" },
};
/* clang-format on */

const Option *const option_table_end = option_table + G_N_ELEMENTS(option_table);

const Option *option_find(const char *name)
{
	for (const Option *option = option_table; option < option_table_end; option++)
		if (spelling_matches(name, option->name) ||
		    (option->alias && spelling_matches(name, option->alias)))
			return option;
	return NULL;
}

const Option *option_find_letter(char letter)
{
	for (const Option *option = option_table; option < option_table_end; option++)
		if (option->letter == letter)
			return option;
	return NULL;
}

const Option *option_nearest(const char *typed, Verb verb, unsigned flags)
{
	Suggestion suggestion = { .typed = typed };
	for (const Option *option = option_table; option < option_table_end; option++) {
		if (!option_is_for(option, verb) || (flags && !(option->flags & flags)))
			continue;
		suggestion_offer(&suggestion, option->name);
		if (option->alias)
			suggestion_offer(&suggestion, option->alias);
	}
	return suggestion.nearest ? option_find(suggestion.nearest) : NULL;
}

bool option_repeats(const Option *option)
{
	return option->type == TYPE_PAIR || option->type == TYPE_LIST;
}

bool option_is_for(const Option *option, Verb verb)
{
	return (option->verbs & VERB_BIT(verb)) || (verb == VERB_SETTINGS && (option->flags & SETTING));
}

const char *option_preset(const Option *option, Verb verb)
{
	return option->verb_preset[verb] ? option->verb_preset[verb] : option->preset;
}

char *option_key(const Option *option)
{
	return g_strdelimit(g_strdup(option->name), "-", '_');
}
