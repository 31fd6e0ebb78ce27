/* Elements as paths: their parts, and what they may do to a file name. */
#pragma once

#include "base/error.h"

/* These append a part of `path`. A name that only begins with a dot has no extension. */
void path_append_stem(GString *out, const char *path);
void path_append_base(GString *out, const char *path);
void path_append_folder(GString *out, const char *path);
void path_append_base_stem(GString *out, const char *path);

/* Where a placeholder's value stands in a text: from start up to end. */
typedef struct {
	size_t start;
	size_t end;
} Stretch;

/* Fails unless `path` names a file, and its `values` (of Stretch) keep it in the folder that the text before
 * them names. With no such text that is the current folder. Symbolic links are not looked at. */
bool path_check_confined(const char *path, const GArray *values, GError **error);
