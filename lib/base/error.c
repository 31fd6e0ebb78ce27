#include "base/error.h"

#include <errno.h>

static GQuark error_domain(void)
{
	return g_quark_from_static_string("partrun");
}

bool error_set(GError **error, ErrorCode code, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	g_propagate_error(error, g_error_new_valist(error_domain(), (int)code, format, arguments));
	va_end(arguments);
	return false;
}

bool error_set_errno(GError **error, ErrorCode code, const char *format, ...)
{
	int cause = errno;
	va_list arguments;
	va_start(arguments, format);
	g_autofree char *what = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	return error_set(error, code, "%s: %s", what, g_strerror(cause));
}
