/* The body of `http`: its file, its type and charset, and its bytes for each request. */
#pragma once

#include "work/template.h"

typedef struct Body Body;

/* Refuses, for a new run, a file's name that lacks its @, and a file that is the list's input. */
bool body_check(const Options *options, bool list_is_stdin, GError **error);

/* Reads the file of --body @FILE, if there is one, into the options. It may be a pipe, so this is done once,
 * before they are saved or a body is made. Restored options take only the bytes that their run began with. */
bool body_read_file(Options *options, GError **error);

/* The rest are for this folder only. */

/* The text of that file, or NULL if it is data. The caller frees it. */
char *body_file_text(const Options *options);

/* `other_uses` is the set of PlaceholderKind in the URL and the headers. The glossary must outlive it. */
Body *body_new(const Glossary *glossary, unsigned other_uses, GError **error);

/* Adds a Content-Type to the headers, unless one was given. The bytes are the body's, until the next call. */
GBytes *body_fill(Body *body, const Values *values, GString *headers, GError **error);

/* Whether it holds an {env:NAME}. */
bool body_has_secret(const Body *body);

/* Accepts NULL. */
void body_free(Body *body);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Body, body_free)
