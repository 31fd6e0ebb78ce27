#include "runner/dealing.h"

bool dealing_check(const Options *options G_GNUC_UNUSED, GError **error)
{
	return error_set(error, ERROR_INPUT, "this build cannot deal rows");
}

void dealing_run(Runner *runner G_GNUC_UNUSED)
{
	g_assert_not_reached();
}
