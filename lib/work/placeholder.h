/* Finds placeholders in text, and knows where each makes sense. */
#pragma once

#include "work/glossary.h"

/* Bits, so that a set of them can say what a text depends on. */
typedef enum {
	PLACEHOLDER_ELEMENT = 1 << 0,
	PLACEHOLDER_STEM = 1 << 1,
	PLACEHOLDER_BASE = 1 << 2,
	PLACEHOLDER_FOLDER = 1 << 3,
	PLACEHOLDER_BASE_STEM = 1 << 4,
	PLACEHOLDER_FIELD = 1 << 5,
	PLACEHOLDER_ELEMENTS = 1 << 6,
	PLACEHOLDER_SHARE = 1 << 7,
	PLACEHOLDER_SHARE_INDEX = 1 << 8,
	PLACEHOLDER_THREAD = 1 << 9,
	PLACEHOLDER_SHARE_COUNT = 1 << 10,
	PLACEHOLDER_THREADS = 1 << 11,
	PLACEHOLDER_DIMENSION = 1 << 12,
	PLACEHOLDER_TODAY = 1 << 13,
	PLACEHOLDER_YESTERDAY = 1 << 14,
	PLACEHOLDER_ENV = 1 << 15,
	PLACEHOLDER_PARAMETER = 1 << 16,
} PlaceholderKind;

enum {
	USES_TEXT = PLACEHOLDER_ELEMENT | PLACEHOLDER_STEM | PLACEHOLDER_BASE | PLACEHOLDER_FOLDER |
		    PLACEHOLDER_BASE_STEM,
	USES_ONE_RECORD = USES_TEXT | PLACEHOLDER_FIELD,
	USES_RECORDS = USES_ONE_RECORD | PLACEHOLDER_ELEMENTS,
	USES_SHARE = USES_RECORDS | PLACEHOLDER_SHARE | PLACEHOLDER_SHARE_INDEX, /* what main's steps lack */
	USES_BINDING = USES_SHARE | PLACEHOLDER_THREAD,
};

typedef struct {
	PlaceholderKind kind;
	const char *start; /* its opening brace, in the text that was searched */
	int length;        /* with both braces */
	const Term *term;  /* of a field or a parameter */
} Placeholder;

/* Finds the first placeholder at or after `from`, which points into `text`. `${NAME}` is none. */
bool placeholder_find(const Glossary *glossary, const char *text, const char *from, Placeholder *found);

/* Finds the first {env:NAME}, which takes no glossary. */
bool placeholder_find_env(const char *text, Placeholder *found);

bool placeholder_is_built_in(const char *name);
/* Whether the text has {today} or {yesterday} in it, and so stands for other work on another day. */
bool placeholder_mentions_date(const char *text);

/* The NAME of {env:NAME}. The caller frees it. */
char *placeholder_env_name(const Placeholder *placeholder);

/* Fails, saying what to use instead, when this run has no value for it. `for_process` tells what a process
 * gets from what belongs to a task, which differ under --persistent. */
bool placeholder_check(const Glossary *glossary, const Placeholder *placeholder, bool for_process,
		       GError **error);

/* What a script does in its place, as in `read "$PARTRUN_ELEMENT"`. The caller frees it. */
char *placeholder_script_advice(const Glossary *glossary, const Placeholder *placeholder);
