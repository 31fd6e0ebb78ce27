/* Reads the text of a script, which is never altered. */
#pragma once

#include "work/placeholder.h"

/* Refuses any of the `kinds` (a set of PlaceholderKind), with what to use instead. `origin` leads the error.
 */
bool script_check(const Glossary *glossary, const char *origin, const char *script, unsigned kinds,
		  GError **error);

/* Refuses a script that reads one element and can reach no other, if a task has several elements. */
bool script_check_batch(const Options *options, const char *origin, const char *script, GError **error);
/* Refuses a --shell that reads $1 where a task has a share, and no arguments. */
bool script_check_share(const Options *options, const char *script, GError **error);

/* What to put between `sh -c SCRIPT` and the elements, since the shell takes the next word as $0. */
typedef enum {
	ZERO_NOTHING, /* the script counts from $0 */
	ZERO_NAME,    /* it counts from $1 */
	ZERO_ELEMENT, /* the only element, so that $0 and $1 both hold it */
	ZERO_UNKNOWN, /* either choice might lose an element */
} Zero;

/* `count` is the number of words that will follow, or 0 if that varies. */
Zero script_choose_zero(const char *script, size_t count);
