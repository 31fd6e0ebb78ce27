/* The link to a keeper on main's machine, which is started when a process needs it. */
#pragma once

#include "executor/brood.h"
#include "executor/link.h"

Link *local_link_new(Loop *loop, Brood *brood, bool has_workers, const LinkEvents *events, void *context);
