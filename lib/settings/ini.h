/* INI files, read through iniparser, with every value checked against what was written. Not thread-safe. */
#pragma once

#include "base/error.h"

/* Ends an error about a value that the syntax would change. */
#define INI_VERBATIM_ADVICE "to keep it exactly as written, put it between \"\"\" and \"\"\""

/* A section's heading, which has no key, or one of its values. Sections and keys are in ASCII lower case. */
typedef struct {
	const char *origin;  /* FILE:LINE */
	const char *section; /* NULL before the first heading */
	const char *key;
	const char *value;
	bool maybe_cut; /* a comment follows that could as well be the rest of a free text */
} IniEntry;

/* The entry lasts for the call. */
typedef bool IniVisitor(const IniEntry *entry, void *data, GError **error);

/* Visits the entries in order, repeated ones too, until one fails. Its error gets the origin in front. */
bool ini_read(const char *path, IniVisitor *visit, void *data, GError **error);

/* The whole text of a file of settings, in UTF-8. The caller frees it. */
char *ini_read_text(const char *path, GError **error);
