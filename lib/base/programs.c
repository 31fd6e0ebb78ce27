#include "base/programs.h"

char *programs_path(const char *name, GError **error)
{
	g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
	if (!self) {
		error_set_errno(error, ERROR_SYSTEM, "cannot read /proc/self/exe");
		return NULL;
	}
	g_autofree char *folder = g_path_get_dirname(self);
	return g_build_filename(folder, name, NULL);
}
