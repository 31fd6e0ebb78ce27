/* The PARTRUN_ variables, other than the parameters. Each is appended as NAME=VALUE and a NUL. */
#pragma once

#include "work/glossary.h"

/* Those that are fixed before the run begins. */
void variables_append_run(GString *out, const Glossary *glossary);
/* Where an attempt stands: its run, task, number and thread. */
void variables_append_attempt(GString *out, const Scope *scope, const Binding *binding);
/* What it works on: its share, or its element and fields. */
void variables_append_share(GString *out, const Glossary *glossary, const Binding *binding);

/* Whether NAME=VALUE is one that partrun sets for a task. */
bool variables_include(const char *assignment);
