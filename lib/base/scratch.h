/* A folder for what lasts no longer than a run. It is made when it is first needed, and whoever finds that
 * its run has died can clear it. */
#pragma once

#include "base/error.h"

typedef struct Scratch Scratch;

/* The folder's parent must exist by the time of the first use. */
Scratch *scratch_new(const char *folder);
const char *scratch_folder(const Scratch *scratch);

/* A path in the folder. The caller frees it. */
char *scratch_path(Scratch *scratch, const char *name, GError **error);
/* Writes a file for its owner alone, in place of any of that name, and returns its path likewise. */
char *scratch_write(Scratch *scratch, const char *name, const void *bytes, size_t size, GError **error);
/* Notes that the file at the absolute path `target` is to go with the folder. Returns the note's path. */
char *scratch_adopt(Scratch *scratch, const char *name, const char *target, GError **error);

/* Removes such a folder, if it is there, and the files that it adopted. */
void scratch_clear(const char *folder);
/* The same for this one's folder. */
void scratch_empty(Scratch *scratch);
/* Empties it too. Accepts NULL. */
void scratch_free(Scratch *scratch);
