/* A JSON task file's stage_order and stage_workers. For this folder only. */
#pragma once

#include "base/json.h"
#include "flow/flow.h"

/* Gives the flow's tasks their stages' ranks and limits. The list and the object may be NULL. */
bool stages_apply(Flow *flow, const json_t *order, json_t *limits, GError **error);
