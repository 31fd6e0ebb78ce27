/* What was said about each option, and where. Private to this folder. */
#pragma once

#include "settings/value.h"

/* Weakest first. Of the sections, each settings file has a layer of its own. */
typedef enum {
	LAYER_PRESET,
	LAYER_DEFAULTS_SECTION,
	LAYER_RUN_SECTION = LAYER_DEFAULTS_SECTION + SETTINGS_FILES,
	LAYER_TASK_FILE = LAYER_RUN_SECTION + SETTINGS_FILES,
	LAYER_SAVED,
	LAYER_ENVIRONMENT,
	LAYER_COMMAND_LINE,
} Layer;

#define ORIGIN_PRESET "default"
#define ORIGIN_COMMAND_LINE "command line"

typedef struct {
	Layer layer;
	const char *origin; /* FILE:LINE, $VARIABLE, or one of the two above */
	const char *run;    /* the case-folded NAME of its [run NAME], or NULL */
} Place;

typedef struct {
	const Option *option;
	const char *text;
	Value value;
	Place place;
} Assignment;

typedef struct Assignments {
	GPtrArray *all;             /* of Assignment, in the order said */
	const Assignment **winners; /* by row of the table; NULL where nothing holds */
	GStringChunk *strings;
} Assignments;

Assignments *assignments_new(void);
void assignments_free(Assignments *assignments);

/* Parses and records a value, copying all strings. It holds unless a stronger one does, or its place has a
 * `run`. The error names neither the option nor the place. */
bool assignments_add(Assignments *assignments, const Option *option, const char *text, Place place,
		     GError **error);

/* Records a value that partrun itself chose, which holds whatever did before. */
void assignments_impose(Assignments *assignments, const Option *option, const char *text, Place place);

/* Lets what [run NAME] said hold too. */
void assignments_admit_run(Assignments *assignments, const char *name);

/* What would hold for runs of that name, which may be NULL, whichever section has been admitted. */
const Assignment *assignments_for_run(const Assignments *assignments, const Option *option, const char *name);

/* What holds for the option of that name, which must exist; NULL if nothing does. */
const Assignment *assignments_get(const Assignments *assignments, const char *name);

/* The same, but NULL also where it is off. */
const Assignment *assignments_get_on(const Assignments *assignments, const char *name);

/* For a message: "--live" if it was typed, else "live (FILE:LINE)". The caller frees it. */
char *assignment_label(const Assignment *assignment);

/* Whether it has an effect: it is the strongest, or its option is one whose values add up. */
bool assignments_holds(const Assignments *assignments, const Assignment *assignment);
