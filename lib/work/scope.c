#include "work/scope.h"

int64_t scope_share_count(const Scope *scope)
{
	return scope->options->children + (scope->options->main_works ? 1 : 0);
}

int64_t scope_share_index(const Scope *scope, int thread)
{
	return thread - (scope->options->main_works ? 0 : 1);
}

bool scope_is_by_element(const Scope *scope)
{
	return options_by_element(scope->options) && scope->options->batch == 1;
}

bool scope_is_crossed(const Scope *scope)
{
	return scope->options->dimensions->len > 1;
}
