/* A task file, read and found sound: RushTI's text or JSON, with local commands and scripts besides. */
#pragma once

#include "base/error.h"
#include "flow/definition.h"

enum {
	MOST_FLOW_TASKS = 1000000,
};

/* What the file asks of the run, by the name of the option. */
typedef struct {
	const char *option;
	const char *text;
} FlowSetting;

/* It owns every string. */
typedef struct Flow {
	const char *origin;
	GArray *tasks;    /* of Definition, in the file's order, with their sets not yet expanded */
	GArray *settings; /* of FlowSetting; the name comes first */
	GStringChunk *strings;
} Flow;

/* Reads UTF-8. It is JSON if it begins as JSON does, or `origin` ends in .json. Every failure is an
 * ERROR_INPUT that names `origin`, and the line where there is one. */
Flow *flow_parse(const char *text, const char *origin, GError **error);
/* Accepts NULL. */
void flow_free(Flow *flow);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Flow, flow_free)

Definition *flow_task(const Flow *flow, guint index);
/* Puts the file and the line before the error. Always false. */
bool flow_blame(const Flow *flow, size_t line, GError **error);
