#include "http/requests.h"

Executor *requests_executor_new(Loop *loop G_GNUC_UNUSED, const RequestsSetup *setup, GError **error)
{
	requests_check(setup->options, error);
	return NULL;
}

bool requests_check(const Options *options G_GNUC_UNUSED, GError **error)
{
	return error_set(error, ERROR_INPUT, "this build cannot send requests");
}

int64_t requests_capacity(int64_t descriptors)
{
	return MAX(descriptors, 1);
}
