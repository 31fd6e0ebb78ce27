/* The names that one run adds to the built-in placeholders: its fields and its parameters. */
#pragma once

#include "work/scope.h"

typedef struct {
	char *name;
	char *variable;  /* NULL for a field whose name has no ASCII letter or digit, or would give another's
			  */
	size_t position; /* of a field, among its record's strings */
	bool is_parameter;
	const struct Template *value; /* of a parameter, once that has been parsed */
} Term;

typedef struct {
	const Scope *scope;
	char *dimension; /* the dimensions' names, tab-separated */
	char yesterday[sizeof "YYYY-MM-DD"];
	size_t record_length; /* the strings in one record */
	GPtrArray *fields;    /* of Term, by ascending position */
	GHashTable *terms;    /* private */
} Glossary;

/* Fails when two fields have one name. The scope's fields may be NULL. */
Glossary *glossary_new(const Scope *scope, GError **error);

/* Ignores letter case. NULL for a name that is unknown. */
const Term *glossary_find(const Glossary *glossary, const char *name);

/* Lets a parameter be found, in place of any field of that name. The term is borrowed. */
void glossary_add(Glossary *glossary, const Term *term);

/* Accepts NULL. */
void glossary_free(Glossary *glossary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Glossary, glossary_free)

/* The prefix, then the name in capitals with `_` for any other character. The caller frees it. */
char *name_to_variable(const char *prefix, const char *name);
