#include "verbs.h"

int verb_report(Options *options G_GNUC_UNUSED, GError **error)
{
	return error_set(error, ERROR_INPUT, "this build cannot write a report");
}
