/* The words of a task's command: those of `-- COMMAND` or --shell, and the elements that follow them.
 * Under --call they are the elements alone. */
#pragma once

#include "work/template.h"

typedef struct Arguments Arguments;

/* The glossary, with its parameters, must outlive them. */
Arguments *arguments_new(const Glossary *glossary, GError **error);

/* The set of PlaceholderKind in them. */
unsigned arguments_uses(const Arguments *arguments);

/* Appends each word and a NUL. */
bool arguments_append(const Arguments *arguments, const Values *values, GString *out, GError **error);

/* The same for the words that run a script in bash, up to and including its $0. */
void arguments_append_shell(GString *out, const char *script);

/* Accepts NULL. */
void arguments_free(Arguments *arguments);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arguments, arguments_free)
