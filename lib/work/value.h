/* What a placeholder stands for in one attempt. */
#pragma once

#include "work/placeholder.h"

typedef struct {
	const Glossary *glossary;
	const Binding *binding;
	bool for_display; /* {env:NAME} stays as it was written */
} Values;

/* Appends the value as it is. A parameter is a template, and not for this call. Fails when a variable of the
 * environment is not set, or when --join could not keep the elements apart. */
bool value_append(const Values *values, const Placeholder *placeholder, GString *out, GError **error);
