#include "present/graph.h"

bool present_graph(Plan *plan G_GNUC_UNUSED, bool json G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
	g_assert_not_reached();
}
