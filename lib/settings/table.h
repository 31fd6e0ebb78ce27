/* Every option, as one row: its names, its key in files, its default, its help and its place in Options. */
#pragma once

#include "settings/options.h"

/* Each says what the row's field is. */
typedef enum {
	TYPE_SWITCH,   /* bool */
	TYPE_NUMBER,   /* int64_t */
	TYPE_DURATION, /* int64_t, in milliseconds */
	TYPE_SIZE,     /* int64_t, in bytes */
	TYPE_CHOICE,   /* an enum, in the order of `choices` */
	TYPE_SIGNAL,   /* int */
	TYPE_CODES,    /* CodeSet */
	TYPE_KEEP,     /* Keep */
	TYPE_TEXT,     /* const char * */
	TYPE_NAME,     /* const char *, fit to name a run */
	TYPE_PAIR,     /* GPtrArray * of "NAME=VALUE"; the option may be repeated */
	TYPE_LIST,     /* GPtrArray * of texts; likewise */
	TYPE_RATE,     /* int64_t: the nanoseconds from one event to the next */
} OptionType;

typedef enum {
	GROUP_WORK,
	GROUP_REQUEST,
	GROUP_TM1,
	GROUP_THREADS,
	GROUP_BACKGROUND,
	GROUP_DIMENSION, /* its fields are those of a DimensionSpec */
	GROUP_DEALING,
	GROUP_WATCHING,
	GROUP_OUTPUT,
	GROUP_REPEATING,
	GROUP_STEPS,
	GROUP_SELECTION,
	GROUP_GENERAL,
	GROUP_COUNT,
} OptionGroup;

enum {
	IN_DEFAULTS = 1 << 0, /* a key of [defaults] */
	IN_RUN = 1 << 1,      /* a key of [run NAME] */
	SETTING = IN_DEFAULTS | IN_RUN,
	UNSAVED = 1 << 2, /* belongs to one invocation, not to the run's definition */
	SOURCE = 1 << 3,  /* says where a dimension's elements come from */
	MAY_BE_EMPTY = 1 << 4,
	SECRETIVE =
		1
		<< 5, /* may hold a credential, which is not saved, and which a resume must be given again */
};

enum {
	LAST_EXIT_STATUS = 255,
	FIRST_HTTP_STATUS = 100,
	LAST_HTTP_STATUS = 599,
};

#define VERB_BIT(verb) (1U << (verb))

typedef struct {
	const char *name; /* saved runs hold it: when it changes, keep the old one as the alias */
	const char *alias;
	char letter;
	OptionType type;
	size_t field;
	unsigned verbs; /* with VERB_RESUME, a resume may override it */
	unsigned flags;

	const char *preset;                  /* the default, as a user would write it; NULL for none */
	const char *verb_preset[VERB_COUNT]; /* where a verb has another */
	const char *none;                    /* the word that clears it, such as "off"; NULL if none does */
	int64_t none_value;                  /* the number that `none` stands for */
	int64_t least, most;                 /* for numbers and codes; durations have a least only */
	const char *const *choices;

	OptionGroup group;
	const char *argument; /* stands for the value in help */
	const char *help;
} Option;

extern const Option option_table[];
extern const Option *const option_table_end;

/* By name or alias, spelt as spelling_matches allows. These three return NULL where there is none. */
const Option *option_find(const char *name);
const Option *option_find_letter(char letter);
/* The nearest in spelling among those that the verb takes and, unless `flags` is 0, that have one of them. */
const Option *option_nearest(const char *typed, Verb verb, unsigned flags);

bool option_repeats(const Option *option);
bool option_is_for(const Option *option, Verb verb);
const char *option_preset(const Option *option, Verb verb);

/* The name as files spell it, with underscores. The caller frees it. */
char *option_key(const Option *option);
