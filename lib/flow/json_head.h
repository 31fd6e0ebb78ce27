/* What a JSON task file says besides its tasks. For this folder only. */
#pragma once

#include "base/json.h"
#include "flow/flow.h"

/* Takes the run's name and settings, and gives the flow's tasks their stages' ranks and limits. */
bool json_head_read(Flow *flow, json_t *root, GError **error);

/* A string's content, any other value as JSON, and for null nothing. The caller frees it. */
char *json_value_text(const json_t *value);
