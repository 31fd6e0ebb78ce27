/* The settings files, and the other places that depend on the user's environment. */
#pragma once

#include "settings/assignments.h"

/* Checks every section of every settings file, and records the keys that the verb takes. */
bool files_read(Options *options, GError **error);

/* Makes `state` an absolute path, from $PARTRUN_STATE or the user's folders where nothing stronger says. */
void files_settle_state(Assignments *assignments);

/* A path as a file in `folder` gives it, which may begin with ~/. The caller frees the result. */
char *files_path_from(const char *folder, const char *path);
