/* The link to a keeper on a node, where all that a process reads and writes travels in frames. */
#pragma once

#include "executor/cluster.h"
#include "executor/link.h"

Link *remote_link_new(Loop *loop, Cluster *cluster, int thread, bool has_workers, const LinkEvents *events,
		      void *context);
