#include "runner/graph.h"

struct Flow *graph_read(Options *options, GError **error)
{
	error_set(error, ERROR_INPUT, "this build cannot read %s", options->task_file);
	return NULL;
}

void graph_free(struct Flow *flow G_GNUC_UNUSED)
{
}

bool graph_plan(Plan *plan G_GNUC_UNUSED, Store *past G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
	g_assert_not_reached();
}

void graph_run(Runner *runner G_GNUC_UNUSED)
{
	g_assert_not_reached();
}
