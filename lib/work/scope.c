#include "work/scope.h"

int64_t scope_share_index(const Scope *scope, int thread)
{
	return thread - options_first_thread(scope->options);
}

bool scope_is_by_element(const Scope *scope)
{
	return options_by_element(scope->options) && scope->options->batch == 1;
}

bool scope_is_crossed(const Scope *scope)
{
	return scope->options->dimensions->len > 1;
}
