/* Everything that the user asked for, with the defaults and the settings files already applied. */
#pragma once

#include "base/error.h"
#include "dimension/allocation.h"
#include "dimension/spec.h"

typedef enum {
	VERB_RUN,
	VERB_EACH,
	VERB_PIPE,
	VERB_HTTP,
	VERB_FLOW,
	VERB_SUBMIT,
	VERB_NOTIFY,
	VERB_STATUS,
	VERB_RESPONSE,
	VERB_LOGS,
	VERB_REPORT,
	VERB_WAIT,
	VERB_CANCEL,
	VERB_RESUME,
	VERB_HISTORY,
	VERB_PRUNE,
	VERB_SETTINGS,
	VERB_COUNT,
} Verb;

typedef enum {
	ORDER_INPUT,
	ORDER_LONGEST_FIRST,
} Order;

typedef enum {
	IF_RUNNING_FAIL,
	IF_RUNNING_WAIT,
} IfRunning;

typedef enum {
	RESTART_NEVER,
	RESTART_ON_FAILURE,
	RESTART_ALWAYS,
} Restart;

typedef enum {
	LAUNCHER_LOCAL,
	LAUNCHER_SLURM,
} Launcher;

enum {
	SETTINGS_FILES = 3,
};

/* A set of exit statuses, or of HTTP statuses. */
typedef struct {
	bool given;
	uint64_t bits[10];
} CodeSet;

bool code_set_has(const CodeSet *set, int code);

/* How a TM1 process can end, NULL-terminated. A name's index is its code, in a CodeSet and in a status row.
 */
extern const char *const tm1_statuses[];

/* How much history stays. Both are 0 when everything does. */
typedef struct {
	int64_t age_ms; /* runs that finished within this time */
	int64_t runs;   /* the latest so many of each name */
} Keep;

/* Strings belong to the Options, and are NULL where not given. A limit that is off is 0. */
typedef struct {
	Verb verb;
	bool help;
	bool json;
	bool dry_run;
	const char *state;         /* an absolute path; never NULL */
	const char *settings_file; /* as --settings named it */
	GPtrArray *settings_paths; /* the files that were read, weakest first */
	GPtrArray *operands;       /* words that are no option: RUN, or notify's words */

	/* WORK: exactly one, for the verbs that start tasks. */
	char **command; /* NULL-terminated */
	const char *shell;
	const char *call; /* LIBRARY:FUNCTION */
	const char *process;
	const char *url;
	const char *task_file;
	GPtrArray *params; /* of "NAME=VALUE"; never NULL */
	const char *params_json;
	bool placeholders;
	const char *join;

	const char *instance;
	const char *tm1_config;
	const char *result_file;

	const char *method;
	GPtrArray *headers; /* of "NAME: VALUE"; never NULL */
	const char *body;
	GBytes *body_file;           /* of --body @FILE; see body_read_file */
	char *body_digest;           /* of the same; in restored Options, of what the run began with */
	int64_t request_interval_ns; /* from --rate */
	CodeSet ok_status;
	bool jsonl;
	bool safe_retry;
	int64_t redirects;
	bool verify;
	const char *cacert;
	const char *cert;
	const char *cert_key;

	bool header_row;
	const char *separator;

	bool detach;
	const char *queue;
	int64_t queue_limit; /* the -j of `submit`, whose job has one child */
	GPtrArray *after;    /* of RUN; never NULL */
	Restart restart;

	Launcher launcher;
	GPtrArray *slurm_options; /* never NULL */
	int64_t node_timeout_ms;

	/* Threads, with -j and --threads resolved: under --threads 1 there is no child, and main works. */
	int64_t children;
	int64_t threads; /* children + 1 */
	bool main_works;

	GArray *dimensions;      /* of DimensionSpec; at least one for the verbs that start tasks */
	AllocationRule allocate; /* ALLOCATE_SELF for the verbs that have no list */
	const char *by;
	const char *weight;
	Order order;
	int64_t batch; /* at least 1 */
	bool persistent;

	int64_t initiation_timeout_ms;
	int64_t execution_timeout_ms;
	int64_t stall_timeout_ms;
	int64_t deadline_ms;
	int64_t poll_interval_ms;
	int64_t grace_ms;
	int stop_signal;
	int64_t retries;
	int64_t retry_delay_ms;
	CodeSet retry_on;
	CodeSet ok_exit;
	int64_t halt_after;

	bool keep_order;
	bool live;
	bool tag;
	bool quiet;
	bool one_header;
	bool display;
	const char *output_file;
	int64_t log_limit;     /* bytes of one attempt's stream */
	int64_t message_limit; /* messages of one severity from one attempt */

	const char *name;
	IfRunning if_running;
	const char *once;
	Keep keep;
	const char *prolog;
	const char *on_success;
	const char *on_failure;
	const char *epilog;

	/* What `status`, `logs` and `history` show: -1 for all. */
	int64_t task;
	int64_t thread;
	int64_t limit;
	GPtrArray *states; /* of names; never NULL */
	bool csv;
	bool watch;
	bool follow;
	bool output_only;

	struct Assignments *assignments; /* private: what was said, and where */
} Options;

/* Reads the words after the verb, then the settings files. With --help it checks nothing more. */
Options *options_parse(Verb verb, char *const *words, GError **error);

/* Only the defaults and this state, whatever any file says. */
Options *options_plain(Verb verb, const char *state);

/* Takes a setting from a task file. It beats the settings files, and yields to the command line. */
bool options_adopt(Options *options, const char *key, const char *text, const char *origin, GError **error);

/* For a task file with TM1 tasks: where nobody has said how many children there are, the number for TM1. */
bool options_favour_tm1(Options *options, GError **error);

/* Whether a task is one element or a batch of them, as under `each` and `http`. */
bool options_by_element(const Options *options);
/* Whether a thread keeps one process for all its tasks. */
bool options_have_workers(const Options *options);

/* The lowest thread that works, and how many do. */
int options_first_thread(const Options *options);
int options_working_threads(const Options *options);

/* A setting for a message, such as "execution_timeout = 30s, from nightly.ini:4". The caller frees it. */
char *options_cite(const Options *options, const char *key);

/* The `keep` that holds for runs of that name (NULL: for those with none), given their [run NAME] section. */
Keep options_keep_for(const Options *options, const char *name);

/* The run's whole definition, as bytes for the state. It holds placeholders, never their values, and
 * no credentials (settings/secrets.h). */
GBytes *options_save(const Options *options);
/* The Options of a saved run, with what `resume` was given on its command line laid over them. */
Options *options_restore(Verb verb, GBytes *saved, const Options *resume, GError **error);

/* Accepts NULL. */
void options_free(Options *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Options, options_free)
