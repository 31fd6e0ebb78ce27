/* All that a task file says of one task, and the record in which a manifest keeps it. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Stored records hold these numbers. */
typedef enum {
	KIND_UNSAID,
	KIND_PROCESS,
	KIND_CHORE,
	KIND_COMMAND,
	KIND_SHELL,
	KIND_NOTHING, /* it keeps the place of a task whose set has no member */
} Kind;

/* And these letters. */
typedef enum {
	FORM_TEXT = 'T',   /* may hold placeholders */
	FORM_MEMBER = 'M', /* came from the server, and stays as it is */
	FORM_JSON = 'J',   /* any JSON value but a string */
	FORM_SET = 'S',    /* MDX that is still to be expanded */
	FORM_GIVEN = 'G',  /* the run's parameter of that name takes its place */
} Form;

typedef struct {
	const char *name;
	const char *value;
	Form form;
} TaskParameter;

enum {
	FLAG_NEEDS_SUCCESS = 1 << 0, /* of its predecessors */
	FLAG_MINOR_ERRORS = 1 << 1,  /* only warn */
	FLAG_SAFE_RETRY = 1 << 2,
};

/* The strings are borrowed, and NULL where there is none. A number that does not apply is 0. */
typedef struct {
	const char *name; /* what status rows show: the id, and the members that it was expanded with */
	const char *id;   /* by which it is a predecessor; several tasks may have one */
	int64_t kind;
	const char *instance;
	const char *target; /* the process, the chore or the script */
	GPtrArray *words;   /* of a command */
	GArray *parameters; /* of TaskParameter */
	GPtrArray *predecessors;
	int64_t flags;
	int64_t timeout_ms;

	int64_t wave; /* the barriers before it */
	const char *stage;
	int64_t stage_rank; /* from 1, among the ordered stages that have tasks */
	int64_t stage_limit;

	const char *day; /* the run's date, if its work depends on that */
	size_t line;     /* in the file; no part of the record */
	char *decoded;   /* private */
} Definition;

/* An empty one. */
Definition definition_new(void);
void definition_clear(Definition *definition);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Definition, definition_clear)

bool definition_is_tm1(const Definition *definition);
bool definition_is_local(const Definition *definition);
TaskParameter *definition_parameter(const Definition *definition, guint index);

/* Replaces what `record` held with two strings, each ending in a NUL: the name, and all the rest. */
void definition_encode(const Definition *definition, GString *record);
/* The result has its own copy of the strings. Of a damaged record it holds what came before the damage. */
Definition definition_decode(const char *record);
