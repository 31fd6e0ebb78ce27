#include "tm1/executions.h"

void tm1_call_clear(Tm1Call *call)
{
	g_clear_pointer(&call->parameters, g_ptr_array_unref);
	g_clear_pointer(&call->offers, g_ptr_array_unref);
}

Tm1 *tm1_new(const Options *options G_GNUC_UNUSED)
{
	return NULL;
}

void tm1_free(Tm1 *tm1 G_GNUC_UNUSED)
{
}

bool tm1_check_instance(Tm1 *tm1 G_GNUC_UNUSED, const char *instance, GError **error)
{
	return error_set(error, ERROR_INPUT, "this build cannot reach the TM1 instance %s", instance);
}

bool tm1_check_call(Tm1 *tm1, const Tm1Call *call, bool with_values G_GNUC_UNUSED, GError **error)
{
	return tm1_check_instance(tm1, call->instance, error);
}

GPtrArray *tm1_list(Tm1 *tm1, const char *instance, const Tm1Set *set G_GNUC_UNUSED, GError **error)
{
	tm1_check_instance(tm1, instance, error);
	return NULL;
}

Executor *executions_executor_new(Loop *loop G_GNUC_UNUSED, const ExecutionsSetup *setup, GError **error)
{
	tm1_check_instance(setup->tm1, "", error);
	return NULL;
}
